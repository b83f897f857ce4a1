import { randomUUID } from "node:crypto";
import fs from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode, WatchmateError } from "../text/errors.js";
import { unlessMissing } from "./files.js";
import { isAlive } from "./process.js";

/** No holder needs this long, so an older lock belongs to a process whose id has since been reused. */
const ABANDONED_AFTER_MS = 5 * 60_000;

interface LockOptions {
  signal: AbortSignal;
  /** What the lock guards, for the error: "pane %3". */
  what: string;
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
  const owner = await acquire(lockPath, options);
  try {
    return await work();
  } finally {
    await fs.rm(path.join(lockPath, owner), { recursive: true, force: true });
    await whenFree(fs.rmdir(lockPath));
  }
}

async function acquire(lockPath: string, { signal, what, timeoutMs = 30_000 }: LockOptions): Promise<string> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    signal.throwIfAborted();
    if (await isVacant(lockPath)) {
      const owner = `${process.pid}.${Date.now()}.${randomUUID()}`;
      const claim = `${lockPath}.${owner}`;
      await fs.mkdir(path.join(claim, owner), { recursive: true, mode: 0o700 });
      if (await whenFree(fs.rename(claim, lockPath))) return owner;
      await fs.rm(claim, { recursive: true, force: true });
    }
    if (Date.now() > deadline)
      throw new WatchmateError("busy", `Another call is still using ${what}.`, "Try again in a moment.");
    await sleep(5 + Math.random() * 15, undefined, { signal });
  }
}

/** Clears the entry of an owner that has died. */
async function isVacant(lockPath: string): Promise<boolean> {
  for (const owner of (await unlessMissing(fs.readdir(lockPath))) ?? []) {
    const [pid, since] = owner.split(".").map(Number);
    if (pid && since && isAlive(pid) && Date.now() - since < ABANDONED_AFTER_MS) return false;
    await fs.rm(path.join(lockPath, owner), { recursive: true, force: true });
  }
  return true;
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
