// Who is calling: which pane, and which session.

import { paneContext, unlessPanesAreOutOfReach } from "../channels/context.js";
import type { Context } from "../core/context.js";
import { survey } from "../panes/find.js";
import { identify } from "../panes/processes/identify.js";
import { callerSession } from "../sessions/index.js";
import { ancestry, readProcessTable } from "../system/process-table.js";

export interface CallerIdentity {
  session: string | undefined;
  pane: string | undefined;
}

/** The caller's session and pane, each only where it is certain. `toolName` is the tool that it is calling. */
export async function identifyCaller(toolName: string, context: Context): Promise<CallerIdentity> {
  const [session, found] = await Promise.all([
    callerSession(context, toolName),
    unlessPanesAreOutOfReach(survey(paneContext(context))),
  ]);
  return { session: session?.id, pane: found?.own?.id };
}

/** Whether this process runs below an agent, whose terminal it could have borrowed. */
export async function runsUnderAgent(context: Context): Promise<boolean> {
  const processes = await readProcessTable(context);
  // A multiplexer's server is the parent of all its panes, whoever started it.
  const chain = ancestry(processes, process.ppid).map((pid) => processes.argvOf(pid));
  const server = chain.findIndex(([program = ""]) => /(?:^|\/)(?:tmux|zellij)\b/.test(program));
  return (server < 0 ? chain : chain.slice(0, server)).some(
    (argv) => identify([argv], "", "", context.config.other_agents).role === "agent",
  );
}
