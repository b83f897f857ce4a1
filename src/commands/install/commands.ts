import { type Command, Option } from "commander";
import { agentsWith } from "../../agents/index.js";
import { action, withExamples } from "../invocation.js";

export function addInstallCommands(program: Command): void {
  const ids = agentsWith("registration").map(({ id }) => id);
  const setup = program
    .command("setup")
    .description("Register the server with each agent found. Safe to repeat.")
    .argument("[agent...]", `only these: ${ids.join(", ")}`)
    .option("--dry-run", "show what would be done")
    .addOption(
      new Option("--approve <tools>", "let the agents call these of watchmate's tools without asking")
        .choices(["read", "all", "none"])
        .conflicts("remove"),
    )
    .option("--no-hooks", "leave out the hook that applies your rules before each tool call")
    .option("--remove", "take the registrations, hooks and approvals out again");
  withExamples(setup, ["setup", `setup ${ids[0]} --dry-run`, "setup --approve all", "setup --remove"]);
  action(setup, async (invocation) => (await import("./setup.js")).setup(invocation, setup.args, setup.opts()));

  const hook = program
    .command("hook")
    .description("What an agent's hook runs: JSON in, JSON out. Setup installs it.")
    .argument(
      "<agent>",
      agentsWith("hook")
        .map(({ id }) => id)
        .join(", "),
    );
  withExamples(hook, [`hook ${agentsWith("hook")[0]?.id} < event.json`]);
  action(hook, async ({ host: { options } }) => (await import("../hook.js")).runHook(hook.args[0] ?? "", options));

  const doctor = program
    .command("doctor")
    .description("Check the installation, and give a remedy for each fault.")
    .option("--notify", "also send a test notice");
  withExamples(doctor, ["doctor", "doctor --notify"]);
  action(doctor, async (invocation) => (await import("./doctor.js")).doctor(invocation, doctor.opts()));
}
