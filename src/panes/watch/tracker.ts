import type { Context } from "../../core/context.js";
import { sha256 } from "../../text/format.js";
import type { Survey } from "../find.js";
import { dialogInstanceId, tailOf } from "../identity.js";
import type { Inspection } from "../inspect.js";
import { lastProgressMs } from "../timeline.js";
import type { Verdict } from "../verdict.js";
import { readTurnMark, type TurnMark } from "./turn-mark.js";

export const PANE_EVENTS = ["blocked", "idle", "error", "changed", "gone", "stalled", "limit_reset", "exited"] as const;
export type PaneEventName = (typeof PANE_EVENTS)[number];

/** What it takes to resume an agent that has exited. */
export interface PastAgent {
  agent: string;
  session?: string | undefined;
  cwd?: string | undefined;
}

export interface PaneEvent extends Partial<PastAgent> {
  event: PaneEventName;
  pane: string;
  /** Absent when the pane has closed. */
  verdict?: Verdict | undefined;
  /** With `idle`: a turn has ended since the pane was last reported. */
  after_work?: true | undefined;
  /** With `stalled`: when it last showed progress. */
  last_progress?: string | undefined;
}

interface KnownPane {
  /** The state, then a digest of the rest. */
  situation: string;
  ran?: PastAgent | undefined;
  /** The last event that time alone brought about in this situation. */
  timed?: string | undefined;
}

/** By pane id, what the caller already knows. */
export type KnownPanes = Map<string, KnownPane>;

/** An agent looks idle for a moment between two steps; a dialog only needs to be seen twice. */
const HOLD_MS = { idle: 1200, error: 1200, unknown: 2000, blocked: 250, working: 250, not_agent: 250 };
/** After a nudge, how long an agent may take to show work: with the prompt echoed, and with the screen unchanged. */
const START_MS = { echoed: 3000, unchanged: 30_000 };
/** A longer gap between two looks means that the machine slept, and the agents with it. */
const SLEEP_GAP_MS = 60_000;
const GONE = "gone";

export function wasAgent(known: KnownPanes, id: string): boolean {
  return known.has(id) && !known.get(id)?.situation.startsWith("not_agent");
}

/** Turns one look after another into events. */
export class Tracker {
  readonly #pending = new Map<
    string,
    { situation: string; sinceMs: number; busyAtMs: number; ran: PastAgent | undefined }
  >();
  readonly starting = new Set<string>();
  #lookedAtMs: number | undefined;
  #wokeAtMs = 0;

  constructor(
    private readonly known: KnownPanes,
    private readonly until: readonly PaneEventName[],
    private readonly named: readonly string[] | undefined,
  ) {}

  async update(
    looks: readonly Inspection[],
    found: Survey,
    context: Context,
  ): Promise<{ events: PaneEvent[]; settling: boolean }> {
    const nowMs = context.now();
    if (Math.abs(nowMs - (this.#lookedAtMs ?? nowMs)) > SLEEP_GAP_MS) this.#wokeAtMs = nowMs;
    this.#lookedAtMs = nowMs;
    this.starting.clear();
    const outcomes = await Promise.all(looks.map((seen) => this.#eventIn(seen, context)));
    const events = outcomes.filter((outcome) => typeof outcome === "object");
    return { events: [...events, ...this.#closed(found)], settling: outcomes.includes("settling") };
  }

  async #eventIn(seen: Inspection, context: Context): Promise<PaneEvent | "settling" | undefined> {
    const { pane, verdict } = seen;
    const nowMs = context.now();
    const earlier = this.#pending.get(pane.id);
    const busyAtMs = verdict.state === "working" || verdict.state === "blocked" ? nowMs : (earlier?.busyAtMs ?? 0);
    const mark = ["idle", "error", "blocked"].includes(verdict.state) ? await readTurnMark(pane, context) : undefined;
    const starting = mark && mark.stage !== "over" && !verdict.dialog && awaitsTurn(seen, mark, busyAtMs, nowMs);
    const situation = starting ? "starting" : situationOf(seen, mark);
    const sinceMs = earlier?.situation === situation ? earlier.sinceMs : performance.now();
    const before = this.known.get(pane.id);
    const ran =
      seen.program.role === "agent"
        ? { agent: verdict.agent, session: seen.snapshot.log?.session, cwd: pane.cwd }
        : undefined;
    this.#pending.set(pane.id, { situation, sinceMs, busyAtMs, ran });
    if (before && ran) before.ran = { ...ran, session: ran.session ?? before.ran?.session };
    // A dialog that was seen to go, however briefly, is new when it comes back.
    if (
      before?.situation.startsWith("blocked") &&
      !verdict.dialog &&
      ["working", "idle", "error"].includes(verdict.state)
    )
      before.situation = "answered";
    if (starting) return void this.starting.add(pane.id);
    if (before?.situation === situation) return this.#timedEvent(seen, before, context);

    // Another program's output may never hold still.
    const streams = verdict.state === "not_agent" && !wasAgent(this.known, pane.id);
    if (!streams && performance.now() - sinceMs < HOLD_MS[verdict.state]) return "settling";
    const exited = verdict.state === "not_agent" && (pane.obstacle === "dead" || wasAgent(this.known, pane.id));
    const now = { situation, ran: ran && (before?.ran ?? ran) };
    this.known.set(pane.id, now);
    if (exited && before?.ran && this.until.includes("exited"))
      return { event: "exited", pane: pane.id, verdict, ...before.ran };
    const event = namesOf(verdict, exited, before !== undefined).find(
      (name) => this.until.includes(name) || (this.named && name === "gone"),
    );
    const worked =
      event === "idle" &&
      before !== undefined &&
      (before.situation.startsWith("working") || verdict.ended !== undefined);
    return event
      ? { event, pane: pane.id, verdict, after_work: worked || undefined }
      : this.#timedEvent(seen, now, context);
  }

  /** What happens to a pane that stays as it is. */
  #timedEvent(seen: Inspection, known: KnownPane, { now, config }: Context): PaneEvent | undefined {
    const { pane, verdict } = seen;
    const once = (event: PaneEventName, key: string, more = {}): PaneEvent | undefined => {
      if (known.timed === key || !this.until.includes(event)) return undefined;
      known.timed = key;
      return { event, pane: pane.id, verdict, ...more };
    };
    if (
      verdict.kind === "rate_limit" &&
      verdict.resets_at &&
      verdict.resets_at_time &&
      Date.parse(verdict.resets_at_time) <= now()
    )
      return once("limit_reset", verdict.resets_at_time);
    const progressMs = lastProgressMs(seen);
    if (progressMs === undefined) return undefined;
    if (now() - Math.max(progressMs, this.#wokeAtMs) < config.supervise.stall_minutes * 60_000) return undefined;
    return once("stalled", String(progressMs), { last_progress: new Date(progressMs).toISOString() });
  }

  #closed({ panes, excluded }: Survey): PaneEvent[] {
    const { known, named, until } = this;
    const present = new Set(panes.map(({ id }) => id));
    return [...new Set([...this.#pending.keys(), ...(named ?? known.keys())])].flatMap((id): PaneEvent[] => {
      const before = known.get(id);
      if (present.has(id) || before?.situation === GONE) return [];
      if (named) known.set(id, { situation: GONE });
      else known.delete(id);
      const ran = before?.ran ?? this.#pending.get(id)?.ran;
      this.#pending.delete(id);
      // A pane that the owner has just excluded has not ended.
      const isExcluded = excluded.some((pane) => pane.id === id);
      if (ran && !isExcluded && until.includes("exited")) return [{ event: "exited", pane: id, ...ran }];
      // Whatever the caller waits for can no longer happen in a pane that it named.
      return named || (!isExcluded && (until.includes("gone") || until.includes("changed")))
        ? [{ event: "gone", pane: id }]
        : [];
    });
  }
}

function awaitsTurn(seen: Inspection, mark: TurnMark, busyAtMs: number, nowMs: number): boolean {
  const { log } = seen.snapshot;
  const unchanged = tailOf(seen) === mark.tail;
  // A resumed agent can look busy and then idle before it takes its task, while its log still ends in an earlier turn.
  const isEarly = mark.stage === "launch" && seen.verdict.state === "idle" && log !== undefined;
  if (isEarly && (log.running || (log.turn_ms ?? log.updated_ms) < mark.atMs))
    return Math.abs(nowMs - mark.atMs) < START_MS.unchanged;
  // A log in which a turn has ended since the nudge leaves no doubt.
  if (log?.ended && log.updated_ms > mark.atMs && !unchanged) return false;
  return (
    busyAtMs <= mark.atMs &&
    Math.abs(nowMs - mark.atMs) < (unchanged || mark.stage === "launch" ? START_MS.unchanged : START_MS.echoed)
  );
}

/** Differs between two turns that both ended idle, and between two askings of one dialog, and holds still while a spinner turns or a person types. */
function situationOf(seen: Inspection, mark: TurnMark | undefined): string {
  const { state, kind, dialog, resolves_itself, source } = seen.verdict;
  const ended = (state === "idle" || state === "error") && !resolves_itself;
  const screen = (state === "not_agent" || source !== "parser") && seen.snapshot.screen;
  const parts = [seen.pane.server, kind, dialog?.id, dialogInstanceId(seen), ended && tailOf(seen), mark?.atMs, screen];
  return `${state} ${sha256(JSON.stringify(parts)).slice(0, 10)}`;
}

/** The names that fit a new situation, the most telling first. A quota dialog is an error that also waits for a key. */
function namesOf({ state, dialog }: Verdict, exited: boolean, isChange: boolean): PaneEventName[] {
  const names: (PaneEventName | false)[] = [
    exited && "gone",
    (state === "blocked" || state === "idle" || state === "error") && state,
    dialog !== undefined && "blocked",
    isChange && "changed",
  ];
  return names.filter((name) => name !== false);
}
