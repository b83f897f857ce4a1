// How often a watch looks. A pane that has had no output cannot have changed, so a quiet server is left alone.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Context, withSignal } from "../../core/context.js";
import type { Survey } from "../find.js";
import type { Inspection } from "../inspect.js";
import type { Pane } from "../multiplexers/multiplexer.js";

const POLL_MS = 300;
/** The time of the last output is known to the second, and a log may follow the screen by a moment. */
const AFTER_OUTPUT_MS = 2000;
/** A status file, a log or the time can change a verdict while the screen stays as it is. */
const REFRESH_MS = { working: 1000, unknown: 1000, error: 2000, blocked: 3000, idle: 15_000, not_agent: 15_000 };
const FILE_POLL_MS = 500;

/** What else ends a quiet pause. */
export interface Waking {
  /** A time, by `performance.now()`, at which the caller wants a look. */
  wakeAtMs?: number | undefined;
  /** Whether the caller has work under way, and so wants the next look soon. */
  hurried?: (() => boolean) | undefined;
  /** Resolves when something other than a pane wants the caller's attention. */
  wakeOn?: ((signal: AbortSignal) => Promise<unknown>) | undefined;
}

export function needsLook(pane: Pane, last: Inspection | undefined, nowMs: number): boolean {
  const takenMs = last?.snapshot.taken_ms;
  if (!last || takenMs === undefined) return true;
  if (pane.direct) {
    const told = ({ direct }: Pane): string =>
      JSON.stringify([direct?.state, direct?.sinceMs, direct?.requests, direct?.send]);
    const isFresh = Math.abs(takenMs - (last.shownSinceMs ?? 0)) < AFTER_OUTPUT_MS;
    return isFresh || Math.abs(nowMs - takenMs) >= refreshOf(last) || told(pane) !== told(last.pane);
  }
  if (pane.activeAtMs === undefined) return true;
  const facts = ({ server, pid, command, title, obstacle, location }: Pane): string =>
    [server, pid, command, title, obstacle, location].join("\0");
  const aged = Math.abs(nowMs - takenMs) >= refreshOf(last) - POLL_MS;
  return aged || takenMs < pane.activeAtMs + AFTER_OUTPUT_MS || facts(pane) !== facts(last.pane);
}

function refreshOf({ verdict }: Inspection): number {
  return REFRESH_MS[verdict.state];
}

interface LastRound {
  found: Survey;
  surveyedMs: number;
  watched: readonly Inspection[];
  /** Something is due that no output will announce. */
  hurried: boolean;
}

/** Waits for the time of the next look. */
export async function pause(
  { found, surveyedMs, watched, hurried }: LastRound,
  waking: Waking,
  context: Context,
): Promise<void> {
  const panes = [...found.panes, ...found.excluded];
  const leftMs = (waking.wakeAtMs ?? Number.POSITIVE_INFINITY) - performance.now();
  const maxMs = Math.min(
    leftMs,
    watched.reduce((least, seen) => Math.min(least, refreshOf(seen)), REFRESH_MS.idle),
  );
  const isQuiet = ({ activeAtMs }: Pane): boolean =>
    activeAtMs !== undefined && surveyedMs > activeAtMs + AFTER_OUTPUT_MS;
  const poll = sleep(POLL_MS, undefined, { signal: context.signal });
  if (hurried || waking.hurried?.() || maxMs <= POLL_MS || panes.length === 0 || !panes.every(isQuiet)) return poll;

  const woken = new AbortController();
  const signal = AbortSignal.any([context.signal, woken.signal]);
  const waits = [...new Set(panes.map(({ server }) => server))].map((server) => {
    const own = panes.filter((pane) => pane.server === server);
    return own[0]?.multiplexer.awaitActivity?.(own, surveyedMs, maxMs, withSignal(context, signal));
  });
  // The poll's pause keeps a wait that ends at once, for whatever reason, from spinning.
  await Promise.all([
    poll,
    Promise.race([
      ...waits,
      changeOf(context.configFile, signal),
      ...(waking.wakeOn ? [waking.wakeOn(signal)] : []),
    ]).finally(() => woken.abort()),
  ]);
}

/** Resolves when a file changes, or a folder gains or loses an entry. */
export function changeOf(file: string, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    // The first call for a file that is not there tells of no change.
    const listener = (now: fs.Stats, before: fs.Stats): void => void (now.mtimeMs !== before.mtimeMs && resolve());
    fs.watchFile(file, { interval: FILE_POLL_MS, persistent: false }, listener);
    signal.addEventListener("abort", () => fs.unwatchFile(file, listener), { once: true });
  });
}
