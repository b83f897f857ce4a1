import type { Command } from "commander";
import { forDisplay } from "../core/tool.js";
import { shellQuoted } from "../project/tasks/task-bodies.js";
import { resolvePath } from "../system/files.js";
import { WatchmateError } from "../text/errors.js";
import { clip, oneLine, plural } from "../text/format.js";
import { mapStrings, redact } from "../text/redact.js";
import { table } from "../text/table.js";
import type { Suggestions } from "../workflows/policy-suggest.js";
import type { PolicyTest } from "../workflows/policy-test.js";
import { action, withExamples } from "./invocation.js";

const MAX_PARTS_SHOWN = 30;

export function addPolicyCommands(program: Command): void {
  const policy = program.command("policy").description("Try the rules for approvals, and get suggestions for more.");
  withExamples(policy, ["policy test 'npm test'", "policy suggest"]);
  addTest(policy);
  addSuggest(policy);
}

function addTest(policy: Command): void {
  const command = policy
    .command("test")
    .description("Say whether a command would be approved, and why. The command is not run.")
    .argument("<command...>", "the command, in quotes or after --")
    .option("--cwd <folder>", "the folder in which it would run", ".");
  withExamples(command, ["policy test 'npm test && git push'", "policy test --cwd ~/shop ./e2e.sh"]);
  action(command, async ({ host, context, print }) => {
    const { testCommand } = await import("../workflows/policy-test.js");
    const line = command.args.length === 1 ? command.args.join() : command.args.map(shellQuoted).join(" ");
    const data = mapStrings(testCommand(line, resolvePath(command.opts().cwd, host), await context()), redact);
    print({ data, text: () => renderTest(forDisplay(data)) });
  });
}

function renderTest({ then, rule, message, risk, routine, reason, nudge, parts }: PolicyTest): string {
  const rows = parts.slice(0, MAX_PARTS_SHOWN).map((each) => [clip(oneLine(each.part), 60), each.grade, each.reason]);
  return [
    `${then}: this is what supervise decides, by ${rule}.${message ? ` The agent is told: ${message}` : ""}`,
    `An agent that calls nudge_pane ${nudge.then === "approve" ? "may" : "may not"} approve it, by ${nudge.rule}.`,
    `Risk ${risk}${routine ? ", routine" : ""}: it ${reason}.`,
    ...(parts.length > 1 ? ["", table(["PART", "IS", "WHY"], rows)] : []),
    ...(parts.length > rows.length ? [`and ${plural(parts.length - rows.length, "more part")}; --json has all.`] : []),
  ].join("\n");
}

function addSuggest(policy: Command): void {
  const command = policy
    .command("suggest")
    .description(
      "Replay your agents' session logs, and print rules for the commonest commands that would wait for you.",
    )
    .option("--days <number>", "how far back to look; by default, all logs");
  withExamples(command, ["policy suggest", "policy suggest --days 30"]);
  action(command, async ({ host, context, print }) => {
    const { days = "Infinity" } = command.opts();
    if (!(Number(days) > 0))
      throw new WatchmateError("usage", `--days must be a number above 0, not "${days}".`, "For example: --days 30");
    const { suggestRules } = await import("../workflows/policy-suggest.js");
    const data = mapStrings(await suggestRules(host.now() - Number(days) * 86_400_000, await context()), redact);
    print({ data, text: () => renderSuggestions(forDisplay(data), host.configFile) });
  });
}

function renderSuggestions(found: Suggestions, configFile: string): string {
  const { commands, sessions, rules, warnings } = found;
  if (commands === 0) return [`No commands were found in ${plural(sessions, "session")}.`, ...warnings].join("\n");
  const share = (count: number): string => `${count} (${Math.round((count / commands) * 100)}%)`;
  const summary = `Of ${plural(commands, "command")} in ${plural(sessions, "session")}, supervise would have approved ${share(found.approved)}. Of high risk: ${share(found.high_risk)}.`;
  if (rules.length === 0)
    return [summary, "Nothing among the rest is both common and fit for a rule.", ...warnings].join("\n");
  return [
    summary,
    ...warnings,
    `With these rules it would be ${share(found.approved_with_rules)}. Read each, and copy those that you trust to ${configFile}:`,
    "",
    "rules:",
    ...rules.map(
      (rule) =>
        `  - { command: ${JSON.stringify(rule.command)}, in: ${JSON.stringify(rule.in)}, then: approve } # ${plural(rule.times, "time")}`,
    ),
  ].join("\n");
}
