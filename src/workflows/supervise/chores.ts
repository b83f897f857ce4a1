import type { PaneContext } from "../../panes/context.js";
import { askingOf } from "../../panes/identity.js";
import type { Inspection } from "../../panes/inspect.js";
import { paneKey } from "../../panes/multiplexers/multiplexer.js";
import { describeError, errorCode } from "../../text/errors.js";
import { answerRoutine, planFor } from "./dialogs.js";
import { awaitsResume, resumeAfterLimit } from "./limits.js";
import { dialogNeed } from "./needs.js";
import type { Deed, Need } from "./report.js";

/** A dialog is left to the owner only once it has been seen to stay. */
const STAYS_MS = 250;
/** After an attempt that came to nothing, such as in copy mode, the next one waits this long. */
const RETRY_MS = 3000;
/** A dialog that is still open this long after it was first tried needs a person. */
const GIVE_UP_MS = 30_000;
/** The pane moved on, or another supervisor came first. */
const OVERTAKEN = ["no_dialog", "stale_dialog", "changed", "not_found", "excluded"];

interface Attempt {
  asking: string;
  firstMs: number;
  lastMs: number;
  why: string;
}

/** The work on each pane. It runs beside the watch, so that a slow agent holds up no other. */
export class Chores {
  readonly #running = new Map<string, Promise<void>>();
  readonly #attempts = new Map<string, Attempt>();
  readonly #needs: Need[] = [];
  #settling = false;

  /** `handled` holds, by pane id, what has already been reported. */
  constructor(
    private readonly handled: Map<string, string>,
    private readonly dryRun: boolean,
    private readonly onDeed: (deed: Deed) => void,
  ) {}

  get busy(): boolean {
    return this.#running.size > 0 || this.#settling;
  }

  async finished(): Promise<void> {
    await Promise.all(this.#running.values());
  }

  /** Starts what is due, and gives what is newly left to others. */
  async attendTo(watched: readonly Inspection[], context: PaneContext): Promise<Need[]> {
    this.#settling = false;
    for (const map of [this.handled, this.#attempts])
      for (const id of map.keys()) if (!watched.some(({ pane }) => pane.id === id)) map.delete(id);
    for (const seen of watched.filter(({ pane }) => !this.#running.has(pane.id))) {
      if (seen.verdict.dialog) await this.#dialog(seen, context);
      else if (awaitsResume(seen, context)) await this.#limit(seen, context);
    }
    return this.#needs.splice(0);
  }

  async #dialog(seen: Inspection, context: PaneContext): Promise<void> {
    const { pane, verdict } = seen;
    const asking = [paneKey(pane), verdict.dialog?.id, askingOf(seen), seen.shownSinceMs].join(" ");
    const earlier = this.#attempts.get(pane.id);
    const attempt = earlier?.asking === asking ? earlier : undefined;
    const nowMs = performance.now();
    const leave = (need: "dialog" | "loop", why: string): void => {
      if (verdict.resolves_itself) return;
      if (Math.abs(context.now() - (seen.shownSinceMs ?? 0)) < STAYS_MS) this.#settling = true;
      else if (this.#isNews(pane.id, asking)) this.#needs.push(dialogNeed(need, seen, why));
    };
    if (attempt && nowMs - attempt.firstMs >= GIVE_UP_MS) leave("dialog", attempt.why);
    if (attempt && nowMs - attempt.lastMs < RETRY_MS) return;

    const plan = await planFor(seen, context);
    if (plan.step === "leave" || plan.step === "loop") return leave(plan.step === "loop" ? "loop" : "dialog", plan.why);
    if (this.dryRun) {
      if (this.#isNews(pane.id, `${asking} ${plan.step}`)) this.onDeed(plan.deed);
      return;
    }
    // An answer that went out is not sent again, and one that the policy refused would be refused again.
    if (attempt?.lastMs === Number.POSITIVE_INFINITY) return;
    const next = {
      asking,
      firstMs: attempt?.firstMs ?? nowMs,
      lastMs: nowMs,
      why: "it was answered, but has not closed",
    };
    this.#attempts.set(pane.id, next);
    this.#start(seen, async () => {
      try {
        (await answerRoutine(seen, plan, context)).forEach(this.onDeed);
      } catch (error) {
        context.signal.throwIfAborted();
        const code = errorCode(error) ?? "";
        if (code !== "already_answered" && !OVERTAKEN.includes(code)) next.why = describeError(error);
        if (code !== "policy") return;
        next.firstMs = Number.NEGATIVE_INFINITY;
      }
      next.lastMs = Number.POSITIVE_INFINITY;
    });
  }

  async #limit(seen: Inspection, context: PaneContext): Promise<void> {
    const { deed, need, resume } = await resumeAfterLimit(seen, context);
    const key = `${paneKey(seen.pane)} ${deed.summary}`;
    if (resume && !this.dryRun) this.#start(seen, async () => (await resume()).forEach(this.onDeed));
    else if (this.#isNews(seen.pane.id, key)) {
      this.onDeed(deed);
      if (need) this.#needs.push(need);
    }
  }

  #isNews(id: string, key: string): boolean {
    return this.handled.get(id) !== key && Boolean(this.handled.set(id, key));
  }

  #start({ pane }: Inspection, work: () => Promise<void>): void {
    const running = work()
      .catch((error: unknown) => {
        const summary = `${pane.id}: ${describeError(error)}`;
        if (this.#isNews(pane.id, summary)) this.onDeed({ did: "failed", pane: pane.id, summary });
      })
      .finally(() => this.#running.delete(pane.id));
    this.#running.set(pane.id, running);
  }
}
