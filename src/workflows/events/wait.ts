import type { Context } from "../../core/context.js";
import type { Verdict } from "../../panes/verdict.js";
import { plural } from "../../text/format.js";
import { loadCursor, saveCursor } from "./cursor.js";
import { events, type Scope, type WatchEvent } from "./index.js";

/** How far past its time a wait may run, to let a change that it has seen settle. */
const SETTLE_GRACE_MS = 2000;

export interface WaitResult {
  status: "event" | "timeout";
  events: WatchEvent[];
  /** The watched panes that have no event. */
  others: Verdict[];
  cursor: string;
}

/** Waits for the first events that the cursor does not cover. */
export async function awaitEvents(
  scope: Scope,
  wait: { cursor?: string | undefined; seconds: number },
  context: Context,
): Promise<WaitResult> {
  const cursor = await loadCursor(wait.cursor, context);
  const started = performance.now();
  let last: Pick<WaitResult, "events" | "others"> = { events: [], others: [] };
  for await (const { events: found, watched, settling } of events(
    { ...scope, wakeAtMs: started + wait.seconds * 1000 },
    cursor,
    context,
  )) {
    const verdicts = watched.map(({ verdict }) => verdict);
    const others = verdicts.filter(
      ({ pane }) => !found.some((each) => each.event !== "question" && each.pane === pane),
    );
    last = { events: found, others };
    const waitedMs = performance.now() - started;
    if (found.length > 0 || waitedMs >= wait.seconds * 1000 + (settling ? SETTLE_GRACE_MS : 0)) break;
    context.progress({
      done: waitedMs / 1000,
      total: wait.seconds,
      message: `Watching ${plural(verdicts.length, "pane")}`,
    });
  }
  return { status: last.events.length > 0 ? "event" : "timeout", ...last, cursor: await saveCursor(cursor, context) };
}
