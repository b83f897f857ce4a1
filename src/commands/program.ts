import { Command, CommanderError } from "commander";
import { version } from "../core/version.js";
import { errorCode } from "../text/errors.js";
import { withExamples } from "./invocation.js";
import { addServeCommand } from "./serve.js";

/** Parses the command line and runs the command. The exit status is 0 done, 1 refused or failed, 2 wrong usage. */
export async function runProgram(args: readonly string[]): Promise<void> {
  process.stdout.on("error", (error) => process.exit(errorCode(error) === "EPIPE" ? 0 : 1));
  // A file that may not grow is an error like a full disk. Without a listener, a library's own would end the process.
  process.on("SIGXFSZ", () => {});
  try {
    await (await buildProgram(args[0])).parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  }
}

/** `serve` starts with every agent and needs none of the other commands, so they are not loaded for it. */
export async function buildProgram(firstWord?: string): Promise<Command> {
  const program = new Command("watchmate")
    .description("Leave your coding agents working: it approves what is routine, keeps the rest for you, and can undo.")
    .version(version)
    .option("--json", "print the data whole, as JSON")
    .option("--config <file>", "the config file")
    .option("--state-dir <folder>", "where the inbox, checkpoints and logs are kept")
    .option("--clarifications-dir <folder>", "where questions and answers are kept")
    .option("--tmux-socket <path>", "the tmux server to use")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("Add --help to see the arguments and examples.")
    .exitOverride();
  withExamples(program, ["setup", "supervise --away", "activity", "inbox"]);
  addServeCommand(program);
  if (firstWord !== "serve") (await import("./all-commands.js")).addAllCommands(program);
  return program;
}
