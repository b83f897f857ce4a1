// What joins the panes with the other ways to know an agent.

import { agentOfClient, agents } from "../agents/index.js";
import type { LoggedTurn } from "../agents/kit/logged-turn.js";
import { plainText } from "../agents/kit/rows.js";
import { isExcludedName } from "../core/config/exclusions.js";
import type { Context } from "../core/context.js";
import type { PaneContext } from "../panes/context.js";
import type { Pane } from "../panes/multiplexers/multiplexer.js";
import { programsIn } from "../panes/processes/foreground.js";
import { callerSession, type RunningAgent, sessionOfAgent, turnOf } from "../sessions/index.js";
import { ancestry, type ProcessTable } from "../system/process-table.js";
import { errorCode, WatchmateError } from "../text/errors.js";
import { directSessions } from "./direct.js";

/** A title that is set to show the session's id may show only this much of it. */
const TITLE_ID_CHARS = 29;

/** Lets the work on panes draw on what sessions know. */
export function paneContext(context: Context): PaneContext {
  return { ...context, sessions: { directSessions, ownPaneAmong, turnIn } };
}

/** A log that cannot be read is one witness less, and does not spoil the look at a pane. */
async function turnIn(running: RunningAgent, context: Context): Promise<LoggedTurn | undefined> {
  try {
    const session = await sessionOfAgent(running, context);
    return session && (await turnOf(session, context, running.waits));
  } catch (error) {
    context.signal.throwIfAborted();
    if (errorCode(error)) return undefined;
    throw error;
  }
}

/** The pane among whose processes this one runs, or else the one that the environment or the caller's session names. */
async function ownPaneAmong(
  panes: readonly Pane[],
  processes: ProcessTable,
  context: Context,
): Promise<Pane | undefined> {
  let served = agentOfClient(context.caller.client);
  for (const pid of ancestry(processes, process.pid)) {
    const commandLine = processes.argvOf(pid).slice(0, 4).join(" ");
    const daemonOf = agents.find((agent) => agent.process.sharedDaemon?.test(commandLine));
    served = daemonOf ?? served;
    if (daemonOf) break;
    const pane = panes.find((each) => each.pid === pid && !each.direct?.inDaemon);
    if (pane) return pane;
  }
  const session =
    panes.length > 0 ? await callerSession(context, served?.process.sharedDaemon && "watchmate") : undefined;
  served ??= agents.find(({ id }) => id === session?.agent);
  const paneless = session && panes.find(({ direct }) => direct?.session === session.id);
  if (paneless) return paneless;
  // A shared daemon has the environment of the pane that started it, which need not be the caller's.
  if (!served?.process.sharedDaemon) return panes.find((pane) => pane.inEnvironment);
  return session && paneShowing(session.id, served.id, panes, processes, context);
}

/** The one pane that has this session. Its title tells, or else its screen: a new session has no title of its own yet. */
async function paneShowing(
  session: string,
  agent: string,
  panes: readonly Pane[],
  processes: ProcessTable,
  context: Context,
): Promise<Pane | undefined> {
  const titled = panes.filter(
    ({ title }) => session.length > TITLE_ID_CHARS && title.includes(session.slice(0, TITLE_ID_CHARS)),
  );
  const candidates = panes.filter(
    (pane) => !pane.direct && programsIn(pane, processes, context).program.name === agent,
  );
  const having = async (screenOf?: (pane: Pane) => Promise<string | undefined>): Promise<Pane[]> => {
    const found = await Promise.all(
      candidates.map(async (pane) => {
        const { agentPid: pid } = programsIn(pane, processes, context);
        const running = { agent, pid, cwd: pane.cwd, title: pane.title, screen: await screenOf?.(pane) };
        return (await sessionOfAgent(running, context))?.id === session ? [pane] : [];
      }),
    );
    return found.flat();
  };
  const screenOf = async (pane: Pane): Promise<string | undefined> => {
    if (pane.unreadable || pane.sessions.some((name) => isExcludedName(name, context))) return undefined;
    return plainText((await pane.multiplexer.capture([pane], context)).get(pane.id)?.screen ?? "");
  };
  const named = titled.length > 0 ? titled : await having();
  const showing = named.length === 1 ? named : await having(screenOf);
  return showing.length === 1 ? showing[0] : undefined;
}

/** Questions work without a multiplexer, so its absence or failure only means that no pane is known. */
export async function unlessPanesAreOutOfReach<T>(look: Promise<T>): Promise<T | undefined> {
  try {
    return await look;
  } catch (error) {
    if (error instanceof WatchmateError) return undefined;
    throw error;
  }
}
