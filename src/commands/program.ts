import { Command, CommanderError } from "commander";
import { findTool, tools } from "../../tools/index.js";
import { errorCode, errorMessage, WatchmateError } from "../support/errors.js";
import { version } from "../version.js";
import { addCastCommands } from "./cast-commands.js";
import { addInstallCommands } from "./install/commands.js";
import { action, withExamples } from "./invocation.js";
import { addPaneCommands } from "./pane-commands.js";
import { addQuestionCommands } from "./question-commands.js";
import { addServeCommand } from "./serve.js";
import { addToolCommand } from "./tool-command.js";

/** Parses the command line and runs the command. The exit status is 0 done, 1 refused or failed, 2 wrong usage. */
export async function runProgram(args: readonly string[]): Promise<void> {
  process.stdout.on("error", (error) => process.exit(errorCode(error) === "EPIPE" ? 0 : 1));
  try {
    await buildProgram(args[0]).parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  }
}

/** `serve` starts with every agent and needs none of the other commands, so they are not built for it. */
export function buildProgram(firstWord?: string): Command {
  const program = new Command("watchmate")
    .description("Lets coding agents look after each other: panes, recordings, session logs and questions.")
    .version(version)
    .option("--json", "print the data whole, as JSON")
    .option("--config <file>", "the config file")
    .option("--state-dir <folder>", "where the audit log, topic links and caches are kept")
    .option("--clarifications-dir <folder>", "where questions and answers are kept")
    .option("--tmux-socket <path>", "the tmux server to use")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("Add --help to see the arguments and examples.")
    .exitOverride();
  withExamples(program, ["scan", "cast analyze run.cast", "session context", "questions"]);
  addServeCommand(program);
  if (firstWord === "serve") return program;
  for (const tool of tools) addToolCommand(program, tool);
  addPaneCommands(program);
  addCastCommands(program);
  addQuestionCommands(program);
  addDashboardCommand(program);
  addCallCommand(program);
  addInstallCommands(program);
  return program;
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
    invocation.print(await invocation.call(findTool(name), parseArguments(json)));
  });
}

function parseArguments(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new WatchmateError(
      "usage",
      `The arguments are not JSON: ${errorMessage(error)}.`,
      `Quote one object, such as '{"pane":"%3"}'.`,
    );
  }
}
