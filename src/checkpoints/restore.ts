import fs from "node:fs";
import path from "node:path";
import { errorCode, WatchmateError } from "../text/errors.js";
import { type BytePath, hasPlainParents, lstat, onDisk } from "./byte-path.js";
import type { Difference } from "./compare.js";
import { type Entry, hasContent, isSameStamp, stampOf } from "./entries.js";
import { git } from "./git.js";
import type { CheckpointStore } from "./store.js";

/** One name serves every write, so a run after a kill clears what the killed one left. */
const DRAFT_NAME = ".watchmate-undo";
const BATCH_BYTES = 32 * 2 ** 20;

/**
 * Gives each path its saved state, and returns those that it left because they changed after the present was saved.
 * Each file is replaced in one step, so a kill leaves it either as it was or as it should be.
 */
export async function restore(differences: readonly Difference[], store: CheckpointStore): Promise<BytePath[]> {
  const left = new Set<BytePath>();
  const folderModes = openFolders(differences);
  const attempt = (file: BytePath, step: () => boolean): void => {
    store.signal.throwIfAborted();
    if (left.has(file) || !hasPlainParents(file) || !step()) left.add(file);
  };
  try {
    for (const { file, saved, present } of differences.toReversed()) {
      const isInTheWay =
        present.kind === "folder" ? saved.kind !== "folder" : hasContent(present) && !hasContent(saved);
      if (isInTheWay) attempt(file, () => remove(file, present));
    }
    for (const { file, saved } of differences.filter(({ saved }) => saved.kind === "folder")) {
      attempt(file, () => makeFolder(file));
      folderModes.set(file, saved.mode);
    }
    for await (const [difference, data] of savedContents(differences, store)) {
      attempt(difference.file, () => replace(difference, data));
    }
  } finally {
    for (const [folder, mode] of [...folderModes].sort(([a], [b]) => b.length - a.length)) {
      if (isPlainFolder(folder)) fs.chmodSync(onDisk(folder), mode);
    }
  }
  return [...left];
}

/** Makes the read-only folders writable in which something must change, and gives the modes that they had. */
function openFolders(differences: readonly Difference[]): Map<BytePath, number> {
  const modes = new Map<BytePath, number>();
  for (const folder of new Set(differences.map(({ file }) => path.dirname(file)))) {
    const mode = isPlainFolder(folder) ? lstat(folder)?.mode : undefined;
    if (mode === undefined || mode & 0o200) continue;
    modes.set(folder, mode & 0o7777);
    fs.chmodSync(onDisk(folder), (mode & 0o7777) | 0o200);
  }
  return modes;
}

function isPlainFolder(folder: BytePath): boolean {
  return hasPlainParents(folder) && lstat(folder)?.isDirectory() === true;
}

/** Whether nothing would be lost at this path: it is empty, or as it was when the present was saved. */
function isExpendable(file: BytePath, present: Entry): boolean {
  const stats = lstat(file);
  if (!stats || !present.stamp) return !stats;
  // The change time is left out: replacing one of a file's hard links moves it for the others.
  return isSameStamp(present.stamp, stampOf({ ...stats, ctimeMs: present.stamp[0] }));
}

function remove(file: BytePath, present: Entry): boolean {
  if (present.kind !== "folder" && !isExpendable(file, present)) return false;
  try {
    if (present.kind === "folder") fs.rmdirSync(onDisk(file));
    else fs.unlinkSync(onDisk(file));
    return true;
  } catch (error) {
    if (errorCode(error) === "ENOTEMPTY" || errorCode(error) === "ENOTDIR") return false;
    if (errorCode(error) === "ENOENT") return true;
    throw error;
  }
}

/** It stays private until its content is back and it gets its own mode. */
function makeFolder(folder: BytePath): boolean {
  if (lstat(folder)) return isPlainFolder(folder);
  fs.mkdirSync(onDisk(path.dirname(folder)), { recursive: true });
  fs.mkdirSync(onDisk(folder), { mode: 0o700 });
  return true;
}

function replace({ file, saved, present }: Difference, data: Buffer): boolean {
  const folder = path.dirname(file);
  const draft = onDisk(path.join(folder, DRAFT_NAME));
  fs.mkdirSync(onDisk(folder), { recursive: true });
  fs.rmSync(draft, { force: true });
  try {
    if (saved.kind === "link") fs.symlinkSync(data, draft);
    else {
      fs.writeFileSync(draft, data, { flag: "wx", mode: 0o600 });
      fs.chmodSync(draft, saved.mode);
    }
    if (!isExpendable(file, present)) return false;
    fs.renameSync(draft, onDisk(file));
    return true;
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

async function* savedContents(
  all: readonly Difference[],
  store: CheckpointStore,
): AsyncGenerator<[Difference, Buffer]> {
  const pending = all.filter(({ saved }) => hasContent(saved));
  while (pending.length > 0) {
    let bytes = 0;
    const full = pending.findIndex(({ saved }) => {
      bytes += saved.size;
      return bytes > BATCH_BYTES;
    });
    const batch = pending.splice(0, full < 0 ? pending.length : full + 1);
    const input = [Buffer.from(batch.map(({ saved }) => `${saved.blob}\n`).join(""))];
    const output = await git(["cat-file", "--batch"], { gitDir: store.gitDir, input }, store);
    let at = 0;
    for (const difference of batch) {
      const { blob, size } = difference.saved;
      const header = `${blob} blob ${size}\n`;
      const start = at + header.length;
      if (output.toString("latin1", at, start) !== header) {
        throw new WatchmateError("damaged", "A part of this checkpoint is missing.", "Use another one.");
      }
      yield [difference, output.subarray(start, start + size)];
      at = start + size + 1;
    }
  }
}
