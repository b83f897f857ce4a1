import { type Context, perHost } from "../../core/context.js";
import type { Verdict } from "../../panes/verdict.js";
import { plural } from "../../text/format.js";
import { loadCursor, saveCursor } from "./cursor.js";
import { events, type WatchEvent, type WatchScope } from "./index.js";

/** How far past its time a wait may run, to let a change that it has seen settle. */
const SETTLE_GRACE_MS = 2000;

/** The call with which this server's caller last waited, so that a hint after a nudge can take the same wait up again. */
export const lastWait = perHost(() => ({
  tool: "watch_panes",
  args: undefined as Record<string, unknown> | undefined,
}));

export interface WaitResult {
  status: "event" | "timeout";
  events: WatchEvent[];
  /** The watched panes that have no event. */
  others: Verdict[];
  cursor: string;
}

/** Waits for the first events that the cursor does not cover. */
export async function awaitEvents(
  scope: WatchScope,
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

/** The wait to take up after a nudge: the caller's last one, with the nudged pane in it, or else one on every agent. */
export function waitAfter(pane: string | undefined, context: Context): ReturnType<typeof lastWait> {
  const { tool, args } = lastWait(context);
  const panes = args?.panes;
  return {
    tool,
    args: pane && Array.isArray(panes) && panes.length > 0 ? { ...args, panes: [...new Set([...panes, pane])] } : args,
  };
}
