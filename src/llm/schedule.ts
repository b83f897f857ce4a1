import { setTimeout as pause } from "node:timers/promises";
import PQueue from "p-queue";
import { WatchmateError } from "../text/errors.js";
import { halve, type PromptChunk } from "./chunks.js";

export interface Schedule {
  workers: number;
  /** The wait before each chunk once they run one at a time, unless the provider names another. */
  pauseMs: number;
  signal: AbortSignal;
  onProgress: (done: number, total: number) => void;
}

export interface FailedChunk {
  chunk: PromptChunk;
  error: WatchmateError;
}

const ROUNDS = 3;
const MAX_SPLITS = 4;
const MAX_PAUSE_MS = 120_000;
/** Trying again cannot mend these. */
const HOPELESS = new Set(["bad_login", "usage_limit", "missing_program", "unsupported_version"]);
/** A smaller chunk may mend these. */
const TOO_LONG = new Set(["prompt_too_long", "too_large_for_rate_limit", "reply_cut"]);
/** The same chunk would meet these again, but another may not. */
const FINAL = new Set([...TOO_LONG, "refused", "prompt_cut"]);

/**
 * Runs the chunks in parallel and retries those that fail. After a rate limit, or a round in which none succeeded,
 * they run one at a time with a pause. A chunk that is too long is halved. Returns what failed for good.
 */
export async function runChunks(
  chunks: readonly PromptChunk[],
  run: (chunk: PromptChunk) => Promise<void>,
  schedule: Schedule,
): Promise<FailedChunk[]> {
  const { signal } = schedule;
  const queue = new PQueue({ concurrency: schedule.workers });
  const givenUp: FailedChunk[] = [];
  let failed: FailedChunk[] = [];
  let hopeless: WatchmateError | undefined;
  let waitMs = 0;
  let [done, total] = [0, chunks.length];
  const slowDown = (retryAfterMs = 0): void => {
    queue.concurrency = 1;
    waitMs = Math.min(MAX_PAUSE_MS, Math.max(waitMs, schedule.pauseMs, retryAfterMs));
  };

  const attempt = async (chunk: PromptChunk, splits: number): Promise<void> => {
    const halves = await queue.add(async () => {
      if (waitMs > 0 && !hopeless) await pause(waitMs, undefined, { signal });
      signal.throwIfAborted();
      const error = hopeless ?? (await faultOf(run(chunk), signal));
      if (!error) {
        waitMs = Math.min(waitMs, schedule.pauseMs);
        schedule.onProgress(++done, total);
        return [];
      }
      if (HOPELESS.has(error.code)) hopeless = error;
      if (error.code === "rate_limit") slowDown(error.retryAfterMs);
      if (error.code === "too_large_for_rate_limit") queue.concurrency = 1;
      const parts = TOO_LONG.has(error.code) && splits < MAX_SPLITS ? halve(chunk) : [];
      if (parts.length === 0) (FINAL.has(error.code) ? givenUp : failed).push({ chunk, error });
      else total++;
      return parts;
    });
    await Promise.all(halves.map((half) => attempt(half, splits + 1)));
  };

  let pending = chunks;
  for (let round = 1; round <= ROUNDS && pending.length > 0 && !hopeless; round++) {
    const doneBefore = done;
    failed = [];
    await Promise.all(pending.map((chunk) => attempt(chunk, 0)));
    pending = failed.map(({ chunk }) => chunk);
    if (done > doneBefore) continue;
    // A retry that mends nothing is the last.
    if (round > 1) break;
    slowDown();
  }
  return [...givenUp, ...failed].sort((a, b) => a.chunk.first - b.chunk.first);
}

async function faultOf(work: Promise<void>, signal: AbortSignal): Promise<WatchmateError | undefined> {
  try {
    await work;
    return undefined;
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof WatchmateError) return error;
    throw error;
  }
}
