import type { Context } from "../../core/context.js";
import { Supervisor } from "../../supervisor/index.js";
import type { SupervisorAction } from "../../supervisor/report.js";
import { plural } from "../../text/format.js";
import { type Cursor, loadCursor, saveCursor } from "../events/cursor.js";
import { newItems, type ReportedItem } from "./needs.js";

/** How long a return is put off, to finish the answers that are on their way. */
const GRACE_MS = 5000;

export interface Supervision {
  status: "attention" | "timeout";
  needs: ReportedItem[];
  done: SupervisorAction[];
  /** How many of the watched agents are in each state. */
  counts: Record<string, number>;
  /** Every agent is idle with its work done, and nothing is on its way. */
  all_done: boolean;
  cursor: string;
}

/** What the caller has been told and knows of the owner. `away` says that the owner has just left. */
export function supervisedSoFar(cursor: Cursor, away: boolean, { now }: Context): NonNullable<Cursor["supervised"]> {
  cursor.supervised ??= { reported: [], owner: { sinceMs: now() } };
  if (away) cursor.supervised.owner.awaySinceMs = now();
  return cursor.supervised;
}

/** Supervises until something needs judgement, or the time is up. */
export async function superviseFor(
  request: {
    filter?: string | undefined;
    cursor?: string | undefined;
    seconds: number;
    dryRun: boolean;
    away: boolean;
  },
  context: Context,
): Promise<Supervision> {
  const cursor = await loadCursor(request.cursor, context);
  const told = supervisedSoFar(cursor, request.away, context);
  const started = performance.now();
  let endMs = started + request.seconds * 1000;
  const result: Omit<Supervision, "status" | "cursor"> = { needs: [], done: [], counts: {}, all_done: false };
  const onAction = (action: SupervisorAction): void => void result.done.push(action);
  const supervisor = new Supervisor({ ...request, owner: told.owner, wakeAtMs: endMs, onAction }, context);
  for await (const round of supervisor.rounds()) {
    const { watched, items, busy } = round;
    const needs = newItems(round, told).map(({ reported }) => reported);
    result.needs.push(...needs);
    result.counts = {};
    for (const { verdict } of watched) result.counts[verdict.state] = (result.counts[verdict.state] ?? 0) + 1;
    const isOpen = items.some(
      ({ kind, dismissed }) => !dismissed && !["finished", "set_aside", "exited"].includes(kind),
    );
    result.all_done = watched.length > 0 && round.atRest && !isOpen;
    if (needs.length > 0) endMs = Math.min(endMs, performance.now());
    if (performance.now() >= endMs + (busy ? GRACE_MS : 0)) break;
    const message = `Supervising ${plural(watched.length, "pane")}`;
    context.progress({ done: (performance.now() - started) / 1000, total: request.seconds, message });
  }
  const status = result.needs.length > 0 ? "attention" : "timeout";
  return { status, ...result, cursor: await saveCursor(cursor, context) };
}
