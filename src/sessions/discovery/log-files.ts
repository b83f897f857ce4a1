import fs, { type Dirent } from "node:fs";
import path from "node:path";
import { setImmediate as yieldToLoop } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { Layout } from "../../agents/kit/log-source.js";
import { errorCode, errorMessage } from "../../text/errors.js";

const FOLDERS_BETWEEN_YIELDS = 200;
/** A folder that changed this recently can change again without its time showing it. */
const SETTLED_MS = 2000;

const listings = new LRUCache<string, { changedMs: number; entries: Dirent[] }>({ max: 20_000 });

export interface LogWalk {
  layout: Layout;
  /** Subagents' logs need not be among the result. */
  mainOnly?: boolean | undefined;
  projectFolders?: readonly string[] | undefined;
}

/** The paths of the logs in some folders. These are read synchronously: for a thousand that is several times quicker. */
export async function findLogFiles(roots: readonly string[], walk: LogWalk, warnings: string[]): Promise<string[]> {
  const { layout, projectFolders } = walk;
  const maxDepth = (walk.mainOnly ? layout.mainDepth : undefined) ?? layout.depth;
  const enters = (name: string, depth: number): boolean =>
    depth <= maxDepth &&
    layout.enters?.(name, depth) !== false &&
    (depth > 1 || !projectFolders || layout.mayHoldProject?.(name, projectFolders) !== false);
  const folders = [...new Set(roots)].map((folder) => ({ folder, depth: 0 }));
  const files: string[] = [];
  for (const [index, { folder, depth }] of folders.entries()) {
    if ((index + 1) % FOLDERS_BETWEEN_YIELDS === 0) await yieldToLoop();
    for (const entry of entriesOf(folder, warnings)) {
      const child = `${folder}${path.sep}${entry.name}`;
      if (!entry.isDirectory() && layout.file.test(entry.name)) files.push(child);
      else if (!entry.isFile() && enters(entry.name, depth + 1)) folders.push({ folder: child, depth: depth + 1 });
    }
  }
  return files;
}

function entriesOf(folder: string, warnings: string[]): Dirent[] {
  try {
    const changedMs = fs.statSync(folder, { throwIfNoEntry: false })?.ctimeMs;
    if (changedMs === undefined) return [];
    const known = listings.get(folder);
    if (known?.changedMs === changedMs) return known.entries;
    const entries = fs.readdirSync(folder, { withFileTypes: true });
    if (Date.now() - changedMs > SETTLED_MS) listings.set(folder, { changedMs, entries });
    return entries;
  } catch (error) {
    if (errorCode(error) !== "ENOENT" && errorCode(error) !== "ENOTDIR") warnings.push(`${errorMessage(error)}.`);
    return [];
  }
}
