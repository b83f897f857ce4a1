// An editor that saves the config may empty or remove the file first. Caught then, it would read as having no rules.
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const SETTLE_MS = 1000;
const ABSENT = "absent";

/** By file, the last stamp that was seen to stay. */
const settled = new Map<string, string>();

/** Changes whenever the file does. */
export function stampOf(file: string): string {
  const stats = statOf(file);
  return stats ? [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join(" ") : ABSENT;
}

/** Reads the file once it has stayed as it is for a second, and gives the stamp of what was read. */
export async function readSettled<T>(
  file: string,
  signal: AbortSignal,
  read: (stamp: string) => Promise<T>,
): Promise<{ value: T; stamp: string }> {
  for (;;) {
    const stamp = stampOf(file);
    if (settled.get(file) !== stamp) {
      // Removing a file changes its folder.
      const ageMs = Date.now() - ((statOf(file) ?? statOf(path.dirname(file)))?.ctimeMs ?? 0);
      if (ageMs < SETTLE_MS) await sleep(SETTLE_MS - Math.max(0, ageMs), undefined, { signal });
      if (stampOf(file) !== stamp) continue;
      settled.set(file, stamp);
    }
    const value = await read(stamp);
    if (stampOf(file) === stamp) return { value, stamp };
  }
}

/** A path that cannot be followed is reported when the file is read. */
function statOf(file: string): fs.Stats | undefined {
  return fs.existsSync(file) ? fs.statSync(file, { throwIfNoEntry: false }) : undefined;
}
