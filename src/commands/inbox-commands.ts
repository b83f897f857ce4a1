import type { Command } from "commander";
import { action, withExamples } from "./invocation.js";

/** The commands with which the owner sees and answers what waits. */
export function addInboxCommands(program: Command): void {
  const inbox = program.command("inbox").description("List what waits for you, with the command that answers each.");
  withExamples(inbox, ["inbox", "inbox --json"]);
  action(inbox, async (invocation) => (await import("./inbox.js")).listInbox(invocation));

  const approve = program
    .command("approve")
    .description(
      "Show the whole action of a request, and approve it once past the policy. Only for a person at a terminal.",
    )
    .argument("<item>", "an id from `watchmate inbox`, or a pane");
  withExamples(approve, ["approve 4f0c2a91", "approve %3"]);
  action(approve, async (invocation) => (await import("./approve.js")).approve(invocation, approve.args[0] ?? ""));

  const deny = program
    .command("deny")
    .description("Deny a request, or dismiss any other item of the inbox.")
    .argument("<item>", "an id from `watchmate inbox`, or a pane")
    .option("--message <text>", "what the agent is told");
  withExamples(deny, ["deny 4f0c2a91", "deny 4f0c2a91 --message 'Open a pull request instead.'"]);
  action(deny, async (invocation) =>
    (await import("./inbox.js")).deny(invocation, deny.args[0] ?? "", deny.getOptionValue("message")),
  );

  const reply = program
    .command("reply")
    .description(
      "Answer the question that an agent asks in a dialog, or ended its turn with. Only for a person at a terminal.",
    )
    .argument("<item>", "an id from `watchmate inbox`")
    .argument("<answer...>", "an option's label, or your own words; one for each question");
  withExamples(reply, ["reply 4f0c2a91 SQLite", "reply 4f0c2a91 'Neither, use files'"]);
  action(reply, async (invocation) =>
    (await import("./inbox.js")).reply(invocation, reply.args[0] ?? "", reply.args.slice(1)),
  );
}
