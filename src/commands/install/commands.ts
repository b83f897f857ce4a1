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
    .option("--remove", "take the registrations and approvals out again");
  withExamples(setup, ["setup", `setup ${ids[0]} --dry-run`, "setup --approve all", "setup --remove"]);
  action(setup, async (invocation) => (await import("./setup.js")).setup(invocation, setup.args, setup.opts()));

  const doctor = program
    .command("doctor")
    .description("Check the installation, and give a remedy for each fault.")
    .option("--notify", "also send a test notice");
  withExamples(doctor, ["doctor", "doctor --notify"]);
  action(doctor, async (invocation) => (await import("./doctor.js")).doctor(invocation, doctor.opts()));
}
