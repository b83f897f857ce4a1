import fs from "node:fs";
import { errorCode, WatchmateError } from "../text/errors.js";
import { type BytePath, hasPlainParents, lstat, onDisk, realPath, toBytePath, toText } from "./byte-path.js";
import { ABSENT, type Entries, hasContent, isHeld, SKIPPED, stampOf } from "./entries.js";
import { ignoredUnder } from "./ignored.js";
import { MAX_CHECKPOINT_BYTES, MAX_ENTRIES, MAX_FILE_BYTES, megabytes, SMALL_FILE_BYTES } from "./limits.js";
import type { CheckpointStore } from "./store.js";

export interface ScanScope {
  root: string | undefined;
  /** Held whole, whatever git ignores. */
  paths: readonly string[];
  /** The checkpoint that the present is compared with. Its paths are looked at too, and what cannot be held is skipped. */
  earlier?: Entries;
}

export interface Scan {
  entries: Entries;
  /** The files that the action would overwrite. The scan is worthless without any one of them. */
  required: Set<BytePath>;
  tooLarge: BytePath[];
}

interface FolderWalk extends Scan {
  store: CheckpointStore;
  root: BytePath | undefined;
  stateDir: BytePath;
  targetsRequired: boolean;
  requiredBytes: number;
}

/** Which names in a folder are held: all, or all but the ignored ones. */
type Reach = "whole" | ReadonlySet<BytePath>;

/** Lists what is on disk now, without reading any file and without following a link. */
export async function scan({ root, paths, earlier }: ScanScope, store: CheckpointStore): Promise<Scan> {
  const walk: FolderWalk = {
    entries: new Map(),
    required: new Set(),
    tooLarge: [],
    store,
    root: root === undefined ? undefined : toBytePath(root),
    stateDir: realPath(toBytePath(store.stateDir)),
    targetsRequired: earlier === undefined,
    requiredBytes: 0,
  };
  // The targets come first, so that one which is too large is refused at once.
  for (const target of paths) await visitTarget(toBytePath(target), walk);
  if (walk.root !== undefined && !walk.entries.has(walk.root)) await visitTarget(walk.root, walk, new Set());
  for (const [file, { kind }] of earlier ?? []) {
    const now = walk.entries.get(file);
    if (kind === "skipped" || hasContent(now)) continue;
    if (kind !== "folder") await visitTarget(file, walk);
    else if (!isHeld(now)) await visitTarget(file, walk, "names");
  }
  leaveOutLargest(walk);
  return walk;
}

async function visitTarget(file: BytePath, walk: FolderWalk, reach: Reach | "names" = "whole"): Promise<void> {
  if (!hasPlainParents(file)) return;
  if (!lstat(file)) walk.entries.set(file, ABSENT);
  else if (note(file, reach === "whole", walk)) await visitFolder(file, reach, walk);
}

/** Adds one entry, and says whether it is a folder. It uses the synchronous calls, which are several times faster. */
function note(file: BytePath, isTarget: boolean, walk: FolderWalk): boolean {
  const { entries } = walk;
  const required = isTarget && walk.targetsRequired;
  if (entries.size >= MAX_ENTRIES) throw tooLarge(`There are more than ${MAX_ENTRIES} files to save.`);
  const stats = lstat(file);
  if (!stats) return false;
  const { size } = stats;
  const mode = stats.mode & 0o7777;
  if (stats.isDirectory() && file !== walk.stateDir) {
    entries.set(file, { kind: "folder", mode, size: 0 });
    return true;
  }
  if (stats.isSymbolicLink()) entries.set(file, { kind: "link", mode: 0o777, size, stamp: stampOf(stats) });
  else if (!stats.isFile()) entries.set(file, SKIPPED);
  else if (size <= MAX_FILE_BYTES) entries.set(file, { kind: "file", mode, size, stamp: stampOf(stats) });
  else if (required) {
    throw tooLarge(`${toText(file)} has ${megabytes(size)}, and a saved file may have ${megabytes(MAX_FILE_BYTES)}.`);
  } else leaveOut(file, walk);
  if (required && !walk.required.has(file)) {
    walk.required.add(file);
    walk.requiredBytes += size;
    if (walk.requiredBytes > MAX_CHECKPOINT_BYTES) throw tooManyBytes();
  }
  return false;
}

/** With the reach `names`, the folder's content is only noted as being there. */
async function visitFolder(folder: BytePath, given: Reach | "names", walk: FolderWalk): Promise<void> {
  const { entries, root, store } = walk;
  store.signal.throwIfAborted();
  const names = namesIn(folder, given === "whole" && walk.targetsRequired);
  const isRepository = names?.includes(".git") ?? false;
  const followsRules = typeof given !== "string";
  if (!names || (followsRules && isRepository && folder !== root && isLinkedWorktree(folder))) {
    entries.set(folder, SKIPPED);
    return;
  }
  const hasOwnRules = followsRules && (isRepository || folder === root);
  const reach = hasOwnRules ? await ignoredUnder(folder, isRepository, store) : given;
  for (const name of names) {
    const file = `${folder}/${name}`;
    if (reach !== "whole" && entries.has(file)) continue;
    const isLeft =
      reach === "whole" ? name === ".git" && folder === root : reach === "names" || name === ".git" || reach.has(file);
    if (isLeft) entries.set(file, entries.get(file) ?? SKIPPED);
    else if (note(file, reach === "whole", walk)) await visitFolder(file, reach, walk);
  }
}

/** Undefined for a folder that has just gone, or that is closed to this user, such as a container's data. */
function namesIn(folder: BytePath, required: boolean): string[] | undefined {
  try {
    fs.accessSync(onDisk(folder), fs.constants.X_OK);
    return fs.readdirSync(onDisk(folder), "latin1");
  } catch (error) {
    if (errorCode(error) === "ENOENT" || (errorCode(error) === "EACCES" && !required)) return undefined;
    throw error;
  }
}

/** A worktree is another agent's project, with checkpoints of its own. A submodule is part of this one. */
function isLinkedWorktree(folder: BytePath): boolean {
  const pointer = `${folder}/.git`;
  const stats = lstat(pointer);
  if (!stats?.isFile() || stats.size > 8192) return false;
  return /\/worktrees\/[^/]+$/.test(fs.readFileSync(onDisk(pointer), "latin1").trim());
}

/** A project with much data still gets a checkpoint of everything else. */
function leaveOutLargest(walk: FolderWalk): void {
  let bytes = 0;
  for (const { size } of walk.entries.values()) bytes += size;
  if (bytes <= MAX_CHECKPOINT_BYTES) return;
  const large = [...walk.entries].filter(([file, { size }]) => size > SMALL_FILE_BYTES && !walk.required.has(file));
  for (const [file, { size }] of large.sort(([, a], [, b]) => b.size - a.size)) {
    leaveOut(file, walk);
    bytes -= size;
    if (bytes <= MAX_CHECKPOINT_BYTES) return;
  }
  throw tooManyBytes();
}

function leaveOut(file: BytePath, walk: FolderWalk): void {
  walk.entries.set(file, SKIPPED);
  walk.tooLarge.push(file);
}

function tooManyBytes(): WatchmateError {
  return tooLarge(`There is more to save than the ${megabytes(MAX_CHECKPOINT_BYTES)} that a checkpoint may hold.`);
}

function tooLarge(message: string): WatchmateError {
  return new WatchmateError("too_large", message, "Keep a copy yourself, or list what needs none in .gitignore.");
}
