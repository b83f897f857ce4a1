import fs from "node:fs";
import { errorCode } from "../text/errors.js";

/** Behind the folder's watcher, which misses changes on network file systems. */
const POLL_MS = 500;
/** When there is no watcher: the folder is not there yet, or the system is out of watches. */
const BLIND_POLL_MS = 100;

/** What a look found, and whether to look again. `againAtMs` asks for a look at that time, changes or not. */
export interface Look<T> {
  found: T;
  done: boolean;
  againAtMs?: number | undefined;
}

interface Watch {
  folder: string;
  /** Only changes to files whose names start with this cause a look. */
  prefix?: string;
  untilMs: number;
  signal: AbortSignal;
}

/** Looks now and after each change in a folder, until a look is done or the time is up. Gives the last finding. */
export async function lookUntil<T>(
  { folder, prefix = "", untilMs, signal }: Watch,
  look: () => Promise<Look<T>>,
): Promise<T> {
  let changed = false;
  let wake = (): void => {};
  const notice = (): void => {
    changed = true;
    wake();
  };
  const watcher = untilMs > Date.now() ? watchFolder(folder, prefix, notice) : undefined;
  signal.addEventListener("abort", notice);
  try {
    for (;;) {
      signal.throwIfAborted();
      changed = false;
      const { found, done, againAtMs = Number.POSITIVE_INFINITY } = await look();
      if (done || Date.now() >= untilMs) return found;
      if (changed) continue;
      const pauseMs = Math.min(watcher ? POLL_MS : BLIND_POLL_MS, Math.min(untilMs, againAtMs) - Date.now());
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        wake = resolve;
        timer = setTimeout(resolve, Math.max(1, pauseMs));
      });
      clearTimeout(timer);
    }
  } finally {
    signal.removeEventListener("abort", notice);
    watcher?.close();
  }
}

function watchFolder(folder: string, prefix: string, notice: () => void): fs.FSWatcher | undefined {
  try {
    return fs
      .watch(folder, (_, name) => (name === null || (name.startsWith(prefix) && name.endsWith(".yaml"))) && notice())
      .on("error", notice);
  } catch (error) {
    if (["ENOENT", "ENOSPC", "EMFILE", "ENOSYS"].includes(errorCode(error) ?? "")) return undefined;
    throw error;
  }
}
