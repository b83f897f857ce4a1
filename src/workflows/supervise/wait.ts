import type { Context } from "../../core/context.js";
import { plural } from "../../text/format.js";
import { loadCursor, saveCursor } from "../events/cursor.js";
import { supervise } from "./index.js";
import type { Deed, Need } from "./report.js";

/** How long a return is put off, to finish the answers that are on their way. */
const GRACE_MS = 5000;

export interface Supervision {
  status: "attention" | "timeout";
  needs: Omit<Need, "identity">[];
  done: Deed[];
  /** How many of the watched agents are in each state. */
  counts: Record<string, number>;
  cursor: string;
}

/** Supervises until something needs judgement, or the time is up. */
export async function superviseFor(
  request: { filter?: string | undefined; cursor?: string | undefined; seconds: number; dryRun: boolean },
  context: Context,
): Promise<Supervision> {
  const cursor = await loadCursor(request.cursor, context);
  const started = performance.now();
  let endMs = started + request.seconds * 1000;
  const result = { needs: [] as Supervision["needs"], done: [] as Deed[], counts: {} as Supervision["counts"] };
  const onDeed = (deed: Deed): void => void result.done.push(deed);
  for await (const { needs, watched, busy } of supervise({ ...request, wakeAtMs: endMs, onDeed }, cursor, context)) {
    result.needs.push(...needs.map(({ identity: _, ...need }) => need));
    result.counts = {};
    for (const { verdict } of watched) result.counts[verdict.state] = (result.counts[verdict.state] ?? 0) + 1;
    if (needs.length > 0) endMs = Math.min(endMs, performance.now());
    if (performance.now() >= endMs + (busy ? GRACE_MS : 0)) break;
    const message = `Supervising ${plural(watched.length, "pane")}`;
    context.progress({ done: (performance.now() - started) / 1000, total: request.seconds, message });
  }
  return {
    status: result.needs.length > 0 ? "attention" : "timeout",
    ...result,
    cursor: await saveCursor(cursor, context),
  };
}
