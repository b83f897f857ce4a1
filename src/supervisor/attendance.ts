// One supervisor's record of itself, and its view of whether the owner is there.
import { randomUUID } from "node:crypto";
import { type InboxItem, type ItemKind, waitsForOwner } from "../inbox/items.js";
import { isOwnerAway, lastOwnerAnswerMs, runningSupervisors, supervisors } from "../store/presence.js";
import { birthMarkOf } from "../system/process-facts.js";
import type { SharedCircumstances, StepContext } from "./agents.js";

/** What a supervisor carries from one call to the next. */
export interface OwnerWatch {
  /** The owner was there at this time, since they started the supervisor. */
  sinceMs: number;
  awaySinceMs?: number | undefined;
}

/** An owner who leaves one of these unanswered is away. */
const ASKING_KINDS = new Set<ItemKind>(["dialog", "loop", "question", "asked", "denied", "unfinished"]);
/** A longer gap between two looks means that the machine slept, and the agents with it. */
const SLEEP_GAP_MS = 60_000;

export class Attendance {
  readonly id = randomUUID().slice(0, 8);
  readonly #process = { pid: process.pid, birth: birthMarkOf(process.pid) };
  #lookedMs: number | undefined;
  #wokeMs = 0;

  constructor(
    private readonly filter: string | undefined,
    private readonly owner: OwnerWatch,
  ) {}

  /** Says that this supervisor runs, and gives what holds for all agents in this round. */
  async attend(items: readonly InboxItem[], context: StepContext): Promise<SharedCircumstances> {
    const { configFile, tmuxSocket, config } = context;
    const nowMs = context.now();
    if (Math.abs(nowMs - (this.#lookedMs ?? nowMs)) > SLEEP_GAP_MS) this.#wokeMs = nowMs;
    this.#lookedMs = nowMs;
    const running = runningSupervisors(context);
    if (!isOwnerAway(this.owner, context)) {
      const thereMs = Math.max(this.owner.sinceMs, lastOwnerAnswerMs(context), this.#wokeMs);
      const { wait_minutes } = config.supervise;
      const isUnanswered = (item: InboxItem): boolean =>
        wait_minutes !== "never" &&
        waitsForOwner(item) &&
        ASKING_KINDS.has(item.kind) &&
        nowMs - Math.max(thereMs, Date.parse(item.openedAt)) >= wait_minutes * 60_000;
      this.owner.awaySinceMs = items.some(isUnanswered) ? nowMs : undefined;
    }
    const { awaySinceMs } = this.owner;
    if (!running.has(this.id) || running.get(this.id)?.awaySinceMs !== awaySinceMs) {
      for (const id of supervisors.readAll(context).keys())
        if (!running.has(id) && !runningSupervisors(context).has(id))
          await supervisors.update(id, context, () => undefined);
      const presence = { ...this.#process, filter: this.filter, tmuxSocket, configFile, awaySinceMs };
      await supervisors.update(this.id, context, () => presence);
    }
    const ownerAway = awaySinceMs !== undefined;
    return {
      supervisor: this.id,
      running: [...new Set([...running.keys(), this.id])],
      ownerAway,
      wokeMs: this.#wokeMs,
    };
  }

  async leave(context: StepContext): Promise<void> {
    await supervisors.update(this.id, { ...context, signal: AbortSignal.timeout(1000) }, () => undefined);
  }
}
