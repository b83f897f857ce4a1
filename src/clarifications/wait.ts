import fs from "node:fs";
import { errorCode } from "../text/errors.js";

/** A watcher misses changes on network file systems, and there is none for a folder that is not there yet. */
const STAT_MS = { watched: 500, unwatched: 200 };
/** A file that is rewritten in place leaves its folder's time as it was. */
const LOOK_MS = { watched: 5000, unwatched: 500 };

/** What a look found, and whether to look again. `againAtMs` asks for a look at that time, changes or not. */
export interface PollResult<T> {
  found: T;
  done: boolean;
  againAtMs?: number | undefined;
}

interface Watch {
  folder: string;
  /** Only changes to files whose names start with this cause a look. */
  prefix?: string;
  waitMs: number;
  signal: AbortSignal;
}

/** Looks now and after each change in a folder, until a look is done or the time is up. Gives the last finding. */
export async function lookUntil<T>(
  { folder, prefix = "", waitMs, signal }: Watch,
  look: () => Promise<PollResult<T>>,
): Promise<T> {
  const untilMs = performance.now() + waitMs;
  let changed = false;
  let wake = (): void => {};
  const notice = (): void => {
    changed = true;
    wake();
  };
  let watcher: fs.FSWatcher | undefined;
  signal.addEventListener("abort", notice);
  try {
    for (;;) {
      signal.throwIfAborted();
      changed = false;
      if (untilMs > performance.now()) watcher ??= watchFolder(folder, prefix, notice);
      const stamp = stampOf(folder);
      const { found, done, againAtMs = Number.POSITIVE_INFINITY } = await look();
      if (done || performance.now() >= untilMs) return found;
      if (changed) continue;
      const mode = watcher ? "watched" : "unwatched";
      const lookMs = LOOK_MS[stamp === undefined ? "watched" : mode];
      const poll = setInterval(() => stampOf(folder) !== stamp && notice(), STAT_MS[mode]);
      const pauseMs = Math.min(lookMs, untilMs - performance.now(), againAtMs - Date.now());
      let timer: NodeJS.Timeout | undefined;
      await new Promise<void>((resolve) => {
        wake = resolve;
        timer = setTimeout(resolve, Math.max(1, pauseMs));
      });
      clearTimeout(timer);
      clearInterval(poll);
    }
  } finally {
    signal.removeEventListener("abort", notice);
    watcher?.close();
  }
}

/** Undefined while the folder is missing or out of reach, which the look itself reports. */
function stampOf(folder: string): number | undefined {
  try {
    return fs.statSync(folder, { throwIfNoEntry: false })?.mtimeMs;
  } catch (error) {
    if (errorCode(error)) return undefined;
    throw error;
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
