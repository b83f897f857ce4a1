import type { Command } from "commander";
import picocolors from "picocolors";
import type { z } from "zod";
import { type Context, createContext, createHost, type Host } from "../core/context.js";
import {
  DEFAULT_MAX_CHARS,
  forDisplay,
  runTool,
  type Style,
  safeError,
  type Tool,
  type ToolResult,
  type View,
} from "../core/tool.js";
import { BACKEND_NAMES } from "../llm/backends/names.js";
import { redact } from "../text/redact.js";
import { inCommands, suggestCommand } from "./flags.js";
import { progressBar } from "./progress-bar.js";

/** How long a call that was told to stop may take to clean up before the process ends without it. */
const EXIT_GRACE_MS = 1000;

/** One run of a command. */
export interface Invocation {
  host: Host;
  json: boolean;
  view: View;
  /** For a command that is not a tool. Such a command redacts what it prints itself. */
  context: () => Promise<Context>;
  call: <Shape extends z.ZodRawShape, Data>(tool: Tool<Shape, Data>, args: unknown) => Promise<ToolResult<Data>>;
  /** Prints the data as one line of JSON with --json, and otherwise the text. */
  print: <Data>(result: { data: Data; text: (view: View) => string }) => void;
}

interface GlobalFlags {
  json?: boolean;
  config?: string;
  stateDir?: string;
  clarificationsDir?: string;
  tmuxSocket?: string;
  readOnly?: boolean;
}

/** Sets or replaces what a command does, inside the one error boundary of the command line. */
export function action(command: Command, run: (invocation: Invocation) => Promise<void>): void {
  command.action(async () => {
    const { json = false, config, ...flags } = command.optsWithGlobals<GlobalFlags>();
    const { stateDir, clarificationsDir, tmuxSocket, readOnly } = flags;
    const host = createHost({
      backendNames: BACKEND_NAMES,
      configFile: config,
      stateDir,
      clarificationsDir,
      tmuxSocket,
      readOnly,
    });
    for (const [signal, status] of [
      ["SIGINT", 130],
      ["SIGTERM", 143],
      ["SIGHUP", 129],
    ] as const) {
      process.once(signal, () => {
        process.exitCode = status;
        host.close();
        setTimeout(() => process.exit(), EXIT_GRACE_MS).unref();
      });
    }
    try {
      await run(createInvocation(host, json));
    } catch (error) {
      if (!host.shutdown.aborted) report(error, json, ["call", "serve"].includes(command.name()));
    } finally {
      host.close();
    }
  });
}

export function withExamples(command: Command, examples: readonly string[]): Command {
  return command.addHelpText("after", `\nExamples:\n${examples.map((example) => `  watchmate ${example}`).join("\n")}`);
}

function createInvocation(host: Host, json: boolean): Invocation {
  const maxChars = json ? Number.POSITIVE_INFINITY : DEFAULT_MAX_CHARS;
  const view = { style: styleFor(process.stdout), suggest: suggestCommand, maxChars };
  const note = (line: string): void => void process.stderr.write(`${forDisplay(redact(line))}\n`);
  return {
    host,
    json,
    view,
    context: () => createContext(host, { surface: "cli", maxChars, note }),
    call: async (tool, args) => {
      const bar = progressBar(process.stderr);
      try {
        return await runTool(tool, args, host, { surface: "cli", maxChars, progress: bar.update });
      } finally {
        bar.clear();
      }
    },
    print: ({ data, text }) => void process.stdout.write(`${json ? toJsonLine(data) : text(view)}\n`),
  };
}

function styleFor(stream: NodeJS.WriteStream): Style {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const wanted = FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY === true && TERM !== "dumb";
  return picocolors.createColors(wanted && !NO_COLOR);
}

/** JSON leaves DEL and the C1 controls raw, and a terminal would obey them. */
function toJsonLine(data: unknown): string {
  return JSON.stringify(data).replace(/[\x7f-\x9f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
}

function report(error: unknown, json: boolean, asTool: boolean): void {
  const { code, message, next } = safeError(error);
  if (json) process.stdout.write(`${toJsonLine({ error: { code, message, next } })}\n`);
  process.stderr.write(
    `${styleFor(process.stderr).red("watchmate:")} ${message}\n${next && `${asTool ? next : inCommands(next)}\n`}`,
  );
  process.exitCode = code === "usage" ? 2 : 1;
}
