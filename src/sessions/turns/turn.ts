import { statSync } from "node:fs";
import type { LogSource } from "../../agents/kit/log-source.js";
import type { LoggedCall, LoggedTurn } from "../../agents/kit/logged-turn.js";
import type { Context } from "../../core/context.js";
import { subagentsOf } from "../discovery/subagents.js";
import type { Session } from "../model.js";
import { sourceOf } from "../sources.js";
import { readTail } from "./tail.js";

/** How far the start of a process, as it is measured, can be off. */
const START_SLACK_MS = 2000;

/**
 * What the end of a session's log says of its last turn; undefined where it cannot tell. The calls are as the agent
 * wrote them, unredacted, so that they can be compared with a screen and judged. An agent that `waits` after its turn has ended
 * may do so for a subagent that outlived the turn.
 */
export async function turnOf(session: Session, context: Context, waits = false): Promise<LoggedTurn | undefined> {
  const source = await sourceOf(session.agent);
  const tracker = await readTail(session, context);
  if (!source || !tracker || tracker.unsure) return undefined;
  // The tracker goes on with the next reading, so all that is needed of it is taken at once.
  const { lastMs, busySinceMs, error, plan, planning, sawPending, contextPercent } = tracker;
  const aliveSinceMs = (session.processStartedMs ?? 0) - START_SLACK_MS;
  const runs = source.turnRuns?.(session);
  const killed = (tracker.running || tracker.ended === "background") && !(runs ?? lastMs >= aliveSinceMs);
  const running = runs ?? (tracker.running && !killed);
  const ended = running ? undefined : killed ? ("interrupted" as const) : tracker.ended;
  const own = runs === false ? [] : tracker.pendingSince(aliveSinceMs);
  const doubtful =
    source.turnOutlivesProcess && (killed || own.length < tracker.pendingSince(Number.NEGATIVE_INFINITY).length);
  const below =
    running || waits || ended === "background"
      ? await subagentWork(session, source, Math.max(busySinceMs, aliveSinceMs), context)
      : { calls: [], updatedMs: 0 };
  // A parent's log may hold copies of its subagents' calls.
  const distinct = below.calls.filter(({ id }) => !own.some((call) => call.id === id));
  const fileMs = session.storage === "database" ? session.updatedMs : statSync(session.path).mtimeMs;
  return {
    session: session.id,
    running,
    ended,
    error: killed || running !== tracker.running ? undefined : error,
    pending: [...(await completed(own, session, source)), ...distinct],
    plan: ended === "asked" ? plan : undefined,
    planning: planning || undefined,
    logs_pending: !doubtful && (source.logsPending === "when_seen" ? sawPending : source.logsPending),
    context_percent: contextPercent,
    turn_ms: lastMs || undefined,
    updated_ms: Math.round(Math.max(fileMs, lastMs, below.updatedMs)),
  };
}

async function subagentWork(
  session: Session,
  source: LogSource,
  sinceMs: number,
  context: Context,
): Promise<{ calls: LoggedCall[]; updatedMs: number }> {
  const work = { calls: [] as LoggedCall[], updatedMs: 0 };
  for (const subagent of await subagentsOf(session, sinceMs - START_SLACK_MS, context)) {
    const calls = (await readTail(subagent, context))?.pendingSince(sinceMs) ?? [];
    work.calls.push(...(await completed(calls, subagent, source)));
    work.updatedMs = Math.max(work.updatedMs, subagent.updatedMs);
  }
  return work;
}

function completed(calls: LoggedCall[], session: Session, source: LogSource): Promise<LoggedCall[]> {
  return Promise.all(calls.map((call) => source.completeCall?.(call, session) ?? call));
}
