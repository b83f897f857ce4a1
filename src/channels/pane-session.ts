import { agentNamed } from "../agents/index.js";
import type { Context } from "../core/context.js";
import { type Inspection, inspectPane } from "../panes/inspect.js";
import { mainSessionsIn } from "../sessions/discovery/catalog.js";
import { ambiguity, type Choice } from "../sessions/discovery/choose.js";
import { candidatesForAgent } from "../sessions/discovery/running.js";
import { lastReply, type RunningAgent, sessionOfAgent } from "../sessions/index.js";
import type { ShownMessage } from "../sessions/model.js";
import { describeError, WatchmateError } from "../text/errors.js";
import { printable } from "../text/format.js";
import { paneContext } from "./context.js";

export interface PaneSession {
  /** The id, as the session tools take it. */
  session?: string | undefined;
  /** Whole, however long: full-screen agents keep it out of scrollback. Only for an idle agent. */
  last_reply?: ShownMessage | undefined;
  /** Why the log could not be read. */
  session_warning?: string | undefined;
}

/** A pane's session, where that can be established. A log that cannot be read does not spoil the pane's verdict. */
export async function paneSession(inspection: Inspection, context: Context): Promise<PaneSession> {
  try {
    const idle = inspection.verdict.state === "idle";
    if (inspection.snapshot.log && !idle) return { session: inspection.snapshot.log.session };
    const session = await sessionIn(inspection, context);
    return { session: session?.id, last_reply: session && idle ? await lastReply(session, context) : undefined };
  } catch (error) {
    context.signal.throwIfAborted();
    return { session_warning: describeError(error) };
  }
}

/** The session for a tool's `pane` argument. Where it cannot be established, the error lists those that it could be. */
export async function chooseByPane(target: string, context: Context): Promise<Choice> {
  const inspection = await inspectPane(target, paneContext(context));
  const running = runningIn(inspection);
  const pane = `Pane ${inspection.pane.id}`;
  const { agent } = running;
  if (!agentNamed(agent)?.logs) {
    throw new WatchmateError(
      "not_found",
      `${pane} runs no agent whose logs can be read.`,
      "Give session instead; list_sessions shows the ids.",
    );
  }
  const [session, ...rivals] = await candidatesForAgent(running, context);
  if (session && rivals.length === 0) return { session, rule: "pane", candidates: [] };
  const possible = session ? [session, ...rivals] : await mainSessionsIn(running.cwd, agent, context);
  const unsure = `${pane} has no session yet, or does not show which it is.`;
  if (possible.length === 0)
    throw new WatchmateError("not_found", unsure, "Try again after its first turn, or give session.");
  throw await ambiguity(session ? pane : `${unsure} Its folder`, possible, context);
}

export function sessionIn(inspection: Inspection, context: Context): ReturnType<typeof sessionOfAgent> {
  return sessionOfAgent(runningIn(inspection), context);
}

function runningIn({ verdict, agentPid, pane, snapshot, program }: Inspection): RunningAgent {
  // The logs of an agent behind ssh are on another machine.
  return {
    agent: program.relays ? "" : verdict.agent,
    pid: agentPid,
    session: pane.direct?.session,
    cwd: pane.cwd,
    title: pane.title,
    screen: printable(snapshot.screen),
  };
}
