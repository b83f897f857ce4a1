import { nudge } from "../../approvals/nudge.js";
import { chooseByPane } from "../../channels/pane-session.js";
import type { PaneContext } from "../../panes/context.js";
import { survey } from "../../panes/find.js";
import { type Inspection, inspectPane, inspectPanes } from "../../panes/inspect.js";
import { paneKey } from "../../panes/multiplexers/multiplexer.js";
import { chooseSession } from "../../sessions/discovery/choose.js";
import type { Session } from "../../sessions/index.js";
import { takeoverKey, takeoverOf, takeovers } from "../../store/started-agents.js";
import { refusal, WatchmateError } from "../../text/errors.js";

/** The agent whose work is taken over. */
export interface Predecessor {
  session: Session;
  /** Absent when it runs in no pane. */
  seen: Inspection | undefined;
  cwd: string;
}

/** `given` is a pane or a session. An agent may hand over its own work, but not that of another that is still at it. */
export async function findPredecessor(given: string, context: PaneContext): Promise<Predecessor> {
  const { panes, excluded } = await survey(context);
  const isPane =
    /%\d+$/.test(given) ||
    [...panes, ...excluded].some(({ id, aliases, sessions }) => [id, ...aliases, ...sessions].includes(given));
  const { session } = isPane ? await chooseByPane(given, context) : await chooseSession(given, context);
  const seen = isPane
    ? await inspectPane(given, context)
    : (await inspectPanes(undefined, context)).find(({ snapshot }) => snapshot.log?.session === session.id);
  if (seen?.verdict.state === "working" && !seen.verdict.own) {
    throw refusal(
      "busy",
      `the agent in ${seen.pane.id} is still working.`,
      "Interrupt it with nudge_pane, or wait for its turn to end.",
    );
  }
  requireNotTakenOver(session, context);
  const cwd = session.cwd ?? seen?.pane.cwd;
  if (cwd) return { session, seen, cwd };
  throw new WatchmateError(
    "not_found",
    `The log of session ${session.id} does not name its folder.`,
    "Start an agent with cwd and task.",
  );
}

export function requireNotTakenOver(session: Session, context: PaneContext): void {
  const earlier = takeoverOf({ session: session.id }, context);
  if (!earlier) return;
  throw refusal(
    "taken_over",
    `session ${session.id} was taken over by the agent in ${earlier.by_pane}.`,
    "Take over from that one.",
  );
}

export function recordTakeover({ session, seen }: Predecessor, byPane: string, context: PaneContext): void {
  const time = new Date(context.now()).toISOString();
  const record = { time, session: session.id, pane_key: seen && paneKey(seen.pane), by_pane: byPane };
  takeovers.write(takeoverKey(session.id), record, context);
}

export function forgetTakeover(session: Session, context: PaneContext): void {
  takeovers.write(takeoverKey(session.id), undefined, context);
}

/** An agent that waits out a limit by itself would go on beside its successor. Gives a note where it still may. */
export async function endOwnWait({ seen }: Predecessor, context: PaneContext): Promise<string | undefined> {
  if (!seen?.verdict.resolves_itself) return undefined;
  const warning = `The agent in ${seen.pane.id} may still go on by itself, so end it.`;
  try {
    const { outcome } = await nudge(
      { pane: seen.pane.id, interrupt: true, reason: "Its work was taken over" },
      context,
    );
    return outcome === "sent" ? undefined : warning;
  } catch (error) {
    if (!(error instanceof WatchmateError)) throw error;
    return `${warning} ${error.message}`;
  }
}
