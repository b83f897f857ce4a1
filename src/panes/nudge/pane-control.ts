import { setTimeout as sleep } from "node:timers/promises";
import { parseRows, type Row } from "../../agents/kit/rows.js";
import { withSignal } from "../../core/context.js";
import { refusal, WatchmateError } from "../../text/errors.js";
import type { PaneContext } from "../context.js";
import { survey } from "../find.js";
import { type Inspection, inspect } from "../inspect.js";
import type { Obstacle, Pane, PaneInput } from "../multiplexers/multiplexer.js";
import type { HeldPane, KeyGuard } from "./guard.js";

const POLL_MS = 100;
/** A screen caught in the middle of a redraw is unknown for a moment. */
const REDRAW_MS = 1000;
const GUARDED_LINES = 3;
const FINISH_MS = 30_000;

const OBSTACLES: Record<Obstacle, [string, string]> = {
  dead: ["is dead: its program has exited", "Ask the human to restart it."],
  mirror: ["only shows a tmux session that is watched too", "Name the pane in that session."],
  input_off: ["has its input turned off", "The human can turn it on with: tmux select-pane -e"],
  synchronized: [
    "is synchronised, so its neighbours would get the same keys",
    "Ask the human to turn synchronize-panes off.",
  ],
  copy_mode: [
    "is in copy mode, which swallows input; someone may be reading it",
    "Try again later, or ask the human to leave copy mode.",
  ],
};

/** One nudge's hold on a pane: what it last saw there, and the one way to send to it. */
export class PaneControl implements HeldPane {
  now: Inspection;
  gone = false;

  private constructor(
    readonly first: Inspection,
    readonly guard: KeyGuard,
    public context: PaneContext,
  ) {
    this.now = first;
  }

  static async on(pane: Pane, guard: KeyGuard, context: PaneContext): Promise<PaneControl> {
    await pane.multiplexer.showPresent?.(pane, context);
    const deadline = performance.now() + REDRAW_MS;
    for (;;) {
      const seen = await lookAt(pane, context);
      if (!seen) throw new WatchmateError("not_found", `Pane ${pane.id} has just closed.`, "List the panes again.");
      if (seen.verdict.state !== "unknown" || performance.now() > deadline)
        return new PaneControl(seen, guard, context);
      await sleep(POLL_MS, undefined, { signal: context.signal });
    }
  }

  refuseUnlessFree(): void {
    const { pane, verdict, program } = this.now;
    if (this.gone) throw new WatchmateError("not_found", `Pane ${pane.id} has closed.`, "List the panes again.");
    if (verdict.own) throw refusal("own_pane", `${pane.id} is your own pane.`, "Name a sibling's pane.");
    if (pane.unreadable) throw refusal("unreadable_pane", `${pane.id} cannot be read.`, pane.unreadable);
    if (pane.obstacle)
      throw refusal(pane.obstacle, `${pane.id} ${OBSTACLES[pane.obstacle][0]}.`, OBSTACLES[pane.obstacle][1]);
    if (program.role !== this.first.program.role || this.now.agentPid !== this.first.agentPid) {
      throw refusal("changed", `another program has come to the front in ${pane.id}.`, "Check the pane again.");
    }
  }

  async look(): Promise<Inspection> {
    const seen = await lookAt(this.now.pane, this.context);
    this.gone = seen === undefined;
    this.now = seen ?? this.now;
    return this.now;
  }

  async lookAgain(): Promise<Inspection> {
    await this.look();
    this.refuseUnlessFree();
    return this.now;
  }

  /** Looks until the pane is as hoped. False when time ran out or the pane closed. */
  async until(hoped: (seen: Inspection) => boolean, timeoutMs: number): Promise<boolean> {
    const deadline = performance.now() + timeoutMs;
    for (;;) {
      await this.pause(POLL_MS);
      const late = performance.now() > deadline;
      const seen = await this.look();
      if (this.gone) return false;
      if (hoped(seen)) return true;
      if (late) return false;
    }
  }

  /** From here on the nudge is finished even if its call is cancelled, because half of it would do more harm. */
  finishRegardless(): void {
    this.context = withSignal(this.context, AbortSignal.timeout(FINISH_MS));
  }

  pause(ms: number): Promise<void> {
    return sleep(ms, undefined, { signal: this.context.signal });
  }

  /** Sends only while the pane takes input, and still shows those of `whileShowing` that stood on one row when last seen, and no new approval. */
  async send(input: PaneInput, { decides = false } = {}): Promise<void> {
    this.refuseUnlessFree();
    if ("paste" in input) this.now.pane.multiplexer.refuseText?.(input.paste, this.guard.maybePassword);
    await this.guard.beforeSending(this, decides);
    const { pane, snapshot, driver } = this.now;
    const rows = parseRows(snapshot.screen);
    const whileShowing = input.whileShowing?.filter((text) => rows.some((row) => row.text.includes(text)));
    const unlessShowing = (driver?.approvalRows ?? []).filter((text) => !rows.some((row) => row.text.startsWith(text)));
    const whileRows = decides ? approvalRows(rows, this.now) : undefined;
    // If the multiplexer fails or stalls, the key may still arrive, so it counts as sent until it is known not to be.
    this.guard.sent.push("key" in input ? input.key : "<paste>");
    if (!(await pane.multiplexer.send(pane, { ...input, whileShowing, unlessShowing, whileRows }, this.context))) {
      this.guard.sent.pop();
      await this.lookAgain();
      throw refusal("changed", `${pane.id} changed at the moment of sending.`, "Check the pane again.");
    }
  }
}

/** The rows that name what an approval is for, and that of its first option, which moves if rows are added. */
function approvalRows(rows: readonly Row[], { reading: { dialog } }: Inspection): PaneInput["whileRows"] {
  if (dialog?.kind !== "permission") return undefined;
  const lines = dialog.subject.split("\n").map((line) => line.trim());
  const wanted = [...lines.slice(0, GUARDED_LINES), ...lines.slice(-GUARDED_LINES), dialog.options[0]?.label];
  const kept = wanted.flatMap((line) => (line && rows.findLast(({ text }) => text.includes(line))?.text) || []);
  return { screen: rows.map(({ text }) => text), kept: [...new Set(kept)] };
}

/** Undefined when the pane has gone. That counts as a dialog's end, so a pane that is only out of reach must not pass for it. */
async function lookAt(pane: Pane, context: PaneContext, isSecondLook = false): Promise<Inspection | undefined> {
  const found = await survey(context, { withoutMultiplexer: pane.direct !== undefined });
  const onServer = found.panes.filter(({ server }) => server === pane.server);
  // A zellij session that does not list its panes stands in for them.
  const unreadable = onServer.find(({ id }) => pane.id.startsWith(`${id}:`))?.unreadable;
  const listed = unreadable ? [{ ...pane, unreadable }] : onServer.filter(({ id }) => id === pane.id);
  const [seen] = await inspect(listed, found, context);
  return seen || isSecondLook ? seen : lookAt(pane, context, true);
}
