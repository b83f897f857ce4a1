import fs from "node:fs/promises";
import path from "node:path";
import { unlessMissing } from "../system/files.js";
import { pathOf, shelfFolder } from "./pair.js";

const MAX_FILES = 2000;
const MAX_BYTES = 20 * 1024 * 1024;

/** Deletes the oldest finished requests until each shelf is within its bounds. A question and its answer go together. */
export async function pruneShelves(folder: string): Promise<void> {
  for (const shelf of ["uncollected", "archive"] as const) {
    let [files, bytes] = [0, 0];
    for (const [name, pair] of await newestFirst(shelfFolder(folder, shelf))) {
      files += pair.files;
      bytes += pair.bytes;
      if (files <= MAX_FILES && bytes <= MAX_BYTES) continue;
      // The question goes first, since it is the file that says "answered".
      for (const kind of ["needed", "response"] as const)
        await fs.rm(pathOf({ folder, shelf, name }, kind), { force: true });
    }
  }
}

async function newestFirst(folder: string) {
  const pairs = new Map<string, { files: number; bytes: number; modifiedMs: number }>();
  const measure = async (file: string): Promise<void> => {
    const name = /^(.+)\.(?:needed|response)\.yaml$/.exec(file)?.[1];
    const stats = name ? await unlessMissing(fs.stat(path.join(folder, file))) : undefined;
    if (!name || !stats?.isFile()) return;
    const { files = 0, bytes = 0, modifiedMs = 0 } = pairs.get(name) ?? {};
    pairs.set(name, { files: files + 1, bytes: bytes + stats.size, modifiedMs: Math.max(modifiedMs, stats.mtimeMs) });
  };
  await Promise.all(((await unlessMissing(fs.readdir(folder))) ?? []).map(measure));
  return [...pairs].sort(([, a], [, b]) => b.modifiedMs - a.modifiedMs);
}
