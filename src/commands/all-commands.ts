import type { Command } from "commander";
import { loadTool } from "../../tools/index.js";
import { catalog } from "../catalog.js";
import { addCastCommands } from "./cast-commands.js";
import { addCheckpointCommands } from "./checkpoint-commands.js";
import { parseJsonWord } from "./flags.js";
import { groupByJob } from "./help.js";
import { addInboxCommands } from "./inbox-commands.js";
import { addInstallCommands } from "./install/commands.js";
import { action, withExamples } from "./invocation.js";
import { addPaneCommands } from "./pane-commands.js";
import { addPolicyCommands } from "./policy-commands.js";
import { addQuestionCommands } from "./question-commands.js";
import { addToolCommand } from "./tool-command.js";
import { addWebCommands } from "./web/commands.js";

/** Every command but `serve`. */
export function addAllCommands(program: Command): void {
  for (const tool of catalog) addToolCommand(program, tool);
  addPaneCommands(program);
  addInboxCommands(program);
  addCastCommands(program);
  addQuestionCommands(program);
  addPolicyCommands(program);
  addCheckpointCommands(program);
  addDashboardCommand(program);
  addWebCommands(program);
  addCallCommand(program);
  addInstallCommands(program);
  groupByJob(program);
}

function addDashboardCommand(program: Command): void {
  const command = program
    .command("dashboard")
    .description("A live view of all agents and open questions, with keys to answer them.")
    .option("--filter <regex>", "only sessions whose names fit");
  withExamples(command, ["dashboard", "dashboard --filter '^api'"]);
  action(command, async (invocation) =>
    (await import("./dashboard/index.js")).runDashboard(invocation, command.getOptionValue("filter")),
  );
}

function addCallCommand(program: Command): void {
  const command = program
    .command("call")
    .description("Call any tool with its MCP arguments.")
    .argument("<tool>", "the tool's name")
    .argument("[arguments]", "a JSON object", "{}");
  withExamples(command, [`call check_pane '{"pane":"%3"}' --json`]);
  action(command, async (invocation) => {
    const [name = "", json = "{}"] = command.args;
    invocation.print(await invocation.call(await loadTool(name), parseJsonWord(json, "The argument")));
  });
}
