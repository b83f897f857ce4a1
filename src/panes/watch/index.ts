import { setTimeout as sleep } from "node:timers/promises";
import { sha256 } from "../../text/format.js";
import { watchAdvisor } from "../advice/watcher.js";
import type { PaneContext } from "../context.js";
import { filterPanes, resolvePane, type Survey, survey } from "../find.js";
import { type Inspection, inspect } from "../inspect.js";
import type { Pane } from "../multiplexers/multiplexer.js";
import { programsIn } from "../processes/foreground.js";
import type { Verdict } from "../verdict.js";
import { readTurnMark, type TurnMark, tailOf } from "./turn-mark.js";

/** For each pane id, a digest of the situation that the caller already knows of. */
export type KnownPanes = Map<string, string>;

export const PANE_EVENTS = ["blocked", "idle", "error", "changed", "gone"] as const;
export type PaneEventName = (typeof PANE_EVENTS)[number];

export interface WatchOptions {
  /** By default, every agent's pane but the caller's, including those that open later. */
  panes?: readonly string[] | undefined;
  filter?: string | undefined;
  until: readonly PaneEventName[];
  /** Let a model judge the screens that no parser knows. */
  llm?: boolean | undefined;
  /** What the caller has been told. It is brought up to date as events are reported. */
  known: KnownPanes;
}

export interface PaneEvent {
  event: PaneEventName;
  pane: string;
  /** Absent when the pane has closed. */
  verdict?: Verdict | undefined;
}

export interface PaneRound {
  events: PaneEvent[];
  verdicts: Verdict[];
  /** Some pane has changed and has not yet held still for long enough. */
  settling: boolean;
}

const POLL_MS = 400;
/** An agent looks idle for a moment between two steps; a dialog only needs to be seen twice. */
const HOLD_MS = { idle: 1200, error: 1200, unknown: 2000, blocked: 300, working: 300, not_agent: 300 };
/** After a nudge, how long an agent may take to show work: with the prompt echoed, and with the screen unchanged. */
const START_MS = { echoed: 3000, unchanged: 30_000 };
const GONE = "gone";

/** Looks at the panes again and again, yielding after each look, until the caller stops or the call is cancelled. */
export async function* watch(options: WatchOptions, context: PaneContext): AsyncGenerator<PaneRound, never> {
  const { until, known } = options;
  let found = await survey(context);
  const named = options.panes?.map((target) => (known.has(target) ? target : resolvePane(target, found).id));
  const pending = new Map<string, { situation: string; sinceMs: number }>();
  const busyAt = new Map<string, number>();
  const advise = watchAdvisor(options.llm, context);
  for (;;) {
    const inspections = await inspect(select(found, named, options), found, context);
    const advised = await Promise.all(inspections.map(advise));
    const round: PaneRound = {
      events: [],
      verdicts: inspections.map((seen, at) => (advised[at] ?? seen).verdict),
      settling: false,
    };
    for (const seen of advised.filter((each) => each !== undefined)) {
      const { pane, verdict } = seen;
      const nowMs = context.now();
      if (verdict.state === "working" || verdict.state === "blocked") busyAt.set(pane.id, nowMs);
      const mark = ["idle", "error", "blocked"].includes(verdict.state) ? await readTurnMark(pane, context) : undefined;
      if (mark && !verdict.dialog && awaitsTurn(seen, mark, busyAt.get(pane.id) ?? 0, nowMs)) {
        pending.delete(pane.id);
        continue;
      }
      const situation = situationOf(seen, mark);
      const sinceMs = pending.get(pane.id)?.situation === situation ? (pending.get(pane.id)?.sinceMs ?? nowMs) : nowMs;
      pending.set(pane.id, { situation, sinceMs });
      const before = known.get(pane.id);
      if (before === situation) continue;
      // Another program's output may never hold still.
      const streams = verdict.state === "not_agent" && (before === undefined || before.startsWith("not_agent"));
      if (!streams && nowMs - sinceMs < HOLD_MS[verdict.state]) {
        round.settling = true;
        continue;
      }
      known.set(pane.id, situation);
      const event = eventsOf(seen, before).find((name) => until.includes(name) || (named && name === "gone"));
      if (event) round.events.push({ event, pane: pane.id, verdict });
    }
    const present = new Set(found.panes.map(({ id }) => id));
    for (const id of new Set([...pending.keys(), ...(named ?? known.keys())])) {
      if (present.has(id) || known.get(id) === GONE) continue;
      if (named) known.set(id, GONE);
      else known.delete(id);
      pending.delete(id);
      busyAt.delete(id);
      // Whatever the caller waits for can no longer happen in a pane that it named.
      if (named || until.includes("gone") || until.includes("changed")) round.events.push({ event: "gone", pane: id });
    }
    yield round;
    await sleep(POLL_MS, undefined, { signal: context.signal });
    found = await survey(context);
  }
}

function select(found: Survey, named: readonly string[] | undefined, { filter, known }: WatchOptions): Pane[] {
  const panes = filterPanes(found.panes, filter);
  if (named) return panes.filter(({ id }) => named.includes(id));
  const wasAgent = (id: string): boolean => known.has(id) && !known.get(id)?.startsWith("not_agent");
  return panes.filter(
    (pane) => pane !== found.own && (wasAgent(pane.id) || programsIn(pane, found.processes).program.role === "agent"),
  );
}

function awaitsTurn(seen: Inspection, mark: TurnMark, busyAtMs: number, nowMs: number): boolean {
  const allowedMs = tailOf(seen) === mark.tail ? START_MS.unchanged : START_MS.echoed;
  return busyAtMs <= mark.atMs && nowMs - mark.atMs < allowedMs;
}

/** Differs between two turns that both ended idle, and between two askings of one dialog, and holds still while a spinner turns or a person types. */
function situationOf(seen: Inspection, mark: TurnMark | undefined): string {
  const { state, kind, dialog, resolves_itself } = seen.verdict;
  const ended = (state === "idle" || state === "error") && !resolves_itself;
  const parts = [
    seen.pane.server,
    kind,
    dialog?.id,
    ended && tailOf(seen),
    mark?.atMs,
    (state === "not_agent" || seen.verdict.source !== "parser") && seen.snapshot.screen,
  ];
  return `${state} ${sha256(JSON.stringify(parts)).slice(0, 10)}`;
}

/** The names that fit a new situation, the most telling first. */
function eventsOf({ verdict, pane }: Inspection, before: string | undefined): PaneEventName[] {
  const { state } = verdict;
  const exited =
    state === "not_agent" && (pane.obstacle === "dead" || (before !== undefined && !before.startsWith(state)));
  const own: PaneEventName[] = exited
    ? ["gone"]
    : state === "blocked" || state === "idle" || state === "error"
      ? [state]
      : [];
  // A quota dialog is an error that also waits for a key.
  return [
    ...own,
    ...(verdict.dialog ? (["blocked"] as const) : []),
    ...(before === undefined ? [] : (["changed"] as const)),
  ];
}
