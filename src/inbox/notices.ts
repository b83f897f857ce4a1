// A notice counts as told once it is delivered. Until then it is tried again, by whichever supervisor comes first.
import PQueue from "p-queue";
import type { Context } from "../core/context.js";
import { HOOK_TIMEOUT_MS } from "../system/hook.js";
import { describeError } from "../text/errors.js";
import { printable } from "../text/format.js";
import { redactedLine } from "../text/redact.js";
import { changeItem, type InboxContext, type InboxItem, type Notice, waitsForOwner } from "./items.js";
import { type Notifier, notifiersOf } from "./notifiers.js";
import { summaryOf } from "./summary.js";

const FIRST_PAUSE_MS = 5000;
const MAX_PAUSE_MS = 300_000;
/** A try whose supervisor was killed is repeated after this long. */
const CLAIM_MS = HOOK_TIMEOUT_MS + 5000;

/** Delivers notices in the background, so that a slow notifier holds up nothing else. */
export class Courier {
  readonly #queue = new PQueue({ concurrency: 8 });
  readonly #underWay = new Set<string>();

  constructor(private readonly onFailure: (summary: string) => void) {}

  get busy(): boolean {
    return this.#underWay.size > 0;
  }

  deliverDue(items: readonly InboxItem[], context: Context & InboxContext): void {
    for (const notifier of notifiersOf(context)) {
      for (const { id } of items.filter((item) => isDue(item, notifier, context.now()))) {
        const key = `${id} ${notifier.setting}`;
        if (this.#underWay.has(key)) continue;
        this.#underWay.add(key);
        this.#queue
          .add(() => this.#deliver(id, notifier, context))
          .catch((error: unknown) => !context.signal.aborted && this.onFailure(describeError(error)))
          .finally(() => this.#underWay.delete(key));
      }
    }
  }

  async #deliver(id: string, notifier: Notifier, context: Context & InboxContext): Promise<void> {
    const { setting, destination } = notifier;
    const noted = (item: InboxItem, notice: Notice): InboxItem => ({
      ...item,
      notices: { ...item.notices, [setting]: notice },
    });
    let tries = 0;
    const item = await changeItem(id, context, (before) => {
      const last = before.notices?.[setting];
      tries = isDue(before, notifier, context.now()) ? (last && "tries" in last ? last.tries : 0) + 1 : 0;
      return tries > 0 ? noted(before, { tries, nextTryMs: context.now() + CLAIM_MS }) : before;
    });
    if (!item || tries === 0) return;
    const failure = await notifier.send(redactedLine(printable(summaryOf(item)), 500), id);
    const nextTryMs = context.now() + Math.min(MAX_PAUSE_MS, FIRST_PAUSE_MS * 2 ** (tries - 1));
    const notice = failure ? { tries, nextTryMs, failure } : { deliveredAt: new Date(context.now()).toISOString() };
    // A delivery is recorded even when the supervisor has been told to stop meanwhile.
    await changeItem(id, { ...context, signal: AbortSignal.timeout(1000 + CLAIM_MS) }, (now) => noted(now, notice));
    if (failure && tries === 1) this.onFailure(`${setting} (${destination}) failed: ${failure}. It is tried again.`);
  }
}

function isDue(item: InboxItem, { setting }: Notifier, nowMs: number): boolean {
  const notice = item.notices?.[setting];
  if (!waitsForOwner(item) || (notice && "deliveredAt" in notice)) return false;
  // A time that is further off than any pause was set before the clock was put back.
  return !notice || notice.nextTryMs <= nowMs || notice.nextTryMs > nowMs + MAX_PAUSE_MS;
}
