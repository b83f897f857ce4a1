import fs from "node:fs";
import { LRUCache } from "lru-cache";

/** Some file systems keep times in steps of two seconds, so a newer file could change without a trace. */
const AT_REST_MS = 2000;
const MAX_BYTES = 16 * 1024 * 1024;

/** Reads a file again only when it has changed, so that a look at a full folder costs a `stat` for each file. */
export function cached<T>(read: (file: string) => Promise<T | undefined>): (file: string) => Promise<T | undefined> {
  const known = new LRUCache<string, { stamp: string; value: T }>({ maxSize: MAX_BYTES });
  return async (file) => {
    const stats = fs.existsSync(file) ? fs.statSync(file, { throwIfNoEntry: false }) : undefined;
    if (!stats || Date.now() - stats.ctimeMs < AT_REST_MS) return read(file);
    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
    const earlier = known.get(file);
    if (earlier?.stamp === stamp) return earlier.value;
    const value = await read(file);
    if (value) known.set(file, { stamp, value }, { size: stats.size + 1000 });
    return value;
  };
}
