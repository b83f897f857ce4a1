import { isatty } from "node:tty";
import type { Context } from "../core/context.js";
import { identify } from "../panes/processes/identify.js";
import { runsInTypedShell } from "../store/typed-shells.js";
import { ancestry, readProcessTable } from "../system/process-table.js";
import { WatchmateError } from "../text/errors.js";

/** Whether a person runs this command. That is judged by the way in, and never by what the caller says of itself. */
export async function isPerson(context: Context): Promise<boolean> {
  return context.surface === "cli" && isatty(0) && !(await runsUnderAgent(context));
}

/** `what` completes "Only a person at a terminal can ...", and `command` is what they should run. */
export async function requirePerson(what: string, command: string, context: Context): Promise<void> {
  if (isatty(1) && (await isPerson(context))) return;
  throw new WatchmateError(
    "needs_person",
    `Only a person at a terminal can ${what}, and not from inside an agent or a pane that an agent has typed into.`,
    `Run \`${command}\` in a new terminal of your own.`,
  );
}

/** Whether this process runs below an agent, whose terminal it could have borrowed, or in a pane that one has typed into. */
export async function runsUnderAgent(context: Context): Promise<boolean> {
  return runsInTypedShell(context) || (await agentAbove(context)) !== undefined;
}

/** The nearest agent among this process's ancestors. A multiplexer's server is the parent of all its panes, whoever started it. */
export async function agentAbove(context: Context): Promise<number | undefined> {
  const processes = await readProcessTable(context);
  for (const pid of ancestry(processes, process.ppid)) {
    const argv = processes.argvOf(pid);
    if (/(?:^|\/)(?:tmux|zellij)\b/.test(argv[0] ?? "")) return undefined;
    if (identify([argv], "", "", context.config.other_agents).role === "agent") return pid;
  }
  return undefined;
}
