import { randomUUID } from "node:crypto";
import fs from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode, WatchmateError } from "../text/errors.js";
import { unlessMissing } from "./files.js";
import { holderLives, holderName, showLife } from "./lock-holder.js";

interface LockOptions {
  signal: AbortSignal;
  /** What the lock guards, for the error: "pane %3". */
  what: string;
  /** How long one holder may keep it. The wait starts anew whenever the lock changes hands. */
  timeoutMs?: number;
}

/**
 * Runs `work` while no other call, in any process of this machine, holds the lock at `lockPath`.
 *
 * The lock is a folder holding one entry named after its owner. Renaming a folder onto another succeeds only when
 * that one is empty, and a dead owner's entry is removed by its unique name, so two waiters can never both take over.
 * Lock libraries judge by age instead: they stall after a kill and can rob a slow holder.
 */
export async function withLock<T>(lockPath: string, options: LockOptions, work: () => Promise<T>): Promise<T> {
  const release = await acquire(lockPath, options);
  try {
    return await work();
  } finally {
    await release();
  }
}

type Release = () => Promise<void>;

async function acquire(lockPath: string, { signal, what, timeoutMs = 30_000 }: LockOptions): Promise<Release> {
  let [deadline, lastHolder, rounds] = [performance.now() + timeoutMs, "", 0];
  for (;;) {
    signal.throwIfAborted();
    const holder = await livingHolder(lockPath);
    const release = holder ? undefined : await claim(lockPath);
    if (release) return release;
    if (holder && holder !== lastHolder) [deadline, lastHolder] = [performance.now() + timeoutMs, holder];
    if (performance.now() > deadline) {
      const next = `Try again in a moment. If no other watchmate is running, remove ${lockPath}.`;
      throw new WatchmateError("busy", `Another call is still using ${what}.`, next);
    }
    // A crowd of waiters spreads out, or its polling would starve the holder.
    await sleep(5 + Math.random() * Math.min(150, 15 + 5 * rounds++), undefined, { signal });
  }
}

/** Undefined when another waiter came first. */
async function claim(lockPath: string): Promise<Release | undefined> {
  const owner = holderName();
  const draft = `${lockPath}.${randomUUID()}`;
  await fs.mkdir(path.join(draft, owner), { recursive: true, mode: 0o700 });
  const stop = await showLife(path.join(draft, owner));
  const giveUp = (folder: string): Promise<void> => fs.rm(folder, { recursive: true, force: true }).finally(stop);
  let won = false;
  try {
    won = await whenFree(fs.rename(draft, lockPath));
  } finally {
    if (!won) await giveUp(draft);
  }
  if (!won) return undefined;
  return async () => {
    await giveUp(path.join(lockPath, owner));
    await whenFree(fs.rmdir(lockPath));
  };
}

/** Clears the entry of an owner that has died. */
async function livingHolder(lockPath: string): Promise<string | undefined> {
  for (const owner of (await unlessMissing(fs.readdir(lockPath))) ?? []) {
    const entry = path.join(lockPath, owner);
    if (await holderLives(entry, owner)) return owner;
    await fs.rm(entry, { recursive: true, force: true });
  }
  return undefined;
}

/** False when another process got to the lock's folder first. */
async function whenFree(operation: Promise<void>): Promise<boolean> {
  try {
    await operation;
    return true;
  } catch (error) {
    if (["ENOTEMPTY", "EEXIST", "ENOENT"].includes(errorCode(error) ?? "")) return false;
    throw error;
  }
}
