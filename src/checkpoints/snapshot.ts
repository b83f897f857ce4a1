import { createHash } from "node:crypto";
import fs from "node:fs";
import { errorCode } from "../text/errors.js";
import { type BytePath, onDisk, toText } from "./byte-path.js";
import { type Cache, readCache, writeCache } from "./cache.js";
import { type Entries, type Entry, hasContent, isSame, isSameStamp, SKIPPED } from "./entries.js";
import { addRecord, type Checkpoint, type CheckpointRecord } from "./records.js";
import { type Scan, type ScanScope, scan } from "./scan.js";
import type { CheckpointStore } from "./store.js";
import { storedName, type TreeEdit, writeTree } from "./tree.js";

/** The files as they are now, stored in git. Until `keepSnapshot` makes a checkpoint of it, it may be pruned. */
export interface FileSnapshot {
  tree: string;
  entries: Entries;
  tooLarge: BytePath[];
  scannedAtMs: number;
  /** How much content was new to the store. */
  addedBytes: number;
  newest: CheckpointRecord | undefined;
}

const MAX_TOO_LARGE_NAMED = 20;

/** The caller holds the store's lock. */
export async function takeSnapshot(scope: ScanScope, store: CheckpointStore): Promise<FileSnapshot> {
  // This is compared with the times of files, so it is the real clock.
  const scannedAtMs = Date.now();
  const [scanned, cache] = await Promise.all([scan(scope, store), readCache(store)]);
  const { entries, tooLarge } = scanned;
  const added = { bytes: 0 };
  const edits = editsSince(cache, scanned, added);
  const first = edits.next();
  const all = function* (): Generator<TreeEdit> {
    if (!first.done) yield first.value;
    yield* edits;
  };
  const tree = first.done && cache ? cache.record.tree : await writeTree(cache?.record.tree, all(), store);
  return { tree, entries, tooLarge, scannedAtMs, addedBytes: added.bytes, newest: cache?.record };
}

export async function keepSnapshot(
  { tree, entries, tooLarge, scannedAtMs, newest }: FileSnapshot,
  about: Omit<Checkpoint, "id" | "time">,
  store: CheckpointStore,
): Promise<CheckpointRecord> {
  const too_large = tooLarge.length > 0 ? [...new Set(tooLarge)].slice(0, MAX_TOO_LARGE_NAMED).map(toText) : undefined;
  const record = await addRecord(store, { ...about, too_large, tree }, newest);
  await writeCache(record.id, scannedAtMs, entries, store);
  return record;
}

/** Reads the files that may have changed, one at a time, and fills in each entry's blob. */
function* editsSince(cache: Cache | undefined, scanned: Scan, added: { bytes: number }): Generator<TreeEdit> {
  const { entries, required } = scanned;
  let stillThere = 0;
  for (const [file, found] of entries) {
    const old = cache?.entryOf(file);
    if (old) stillThere++;
    let [entry, data]: [Entry, Buffer | undefined] = [found, undefined];
    if (hasContent(entry)) {
      if (cache && old && isUntouched(old, entry, cache.scannedAtMs)) entry.blob = old.blob;
      else {
        data = readContent(file, entry, required.has(file));
        if (data) entry.blob = createHash("sha1").update(`blob ${data.length}\0`).update(data).digest("hex");
        else entry = SKIPPED;
        entries.set(file, entry);
      }
    }
    if (isSame(entry, old)) continue;
    if (old) yield { name: storedName(file, old), remove: true };
    added.bytes += data?.length ?? 0;
    yield { name: storedName(file, entry), data: data ?? Buffer.alloc(0) };
  }
  if (!cache || stillThere === cache.files.length) return;
  for (const file of cache.files) {
    const gone = entries.has(file) ? undefined : cache.entryOf(file);
    if (gone) yield { name: storedName(file, gone), remove: true };
  }
}

/** A file that changed just before it was scanned can change again within the same tick of the disk's clock. */
function isUntouched(old: Entry, now: Entry, scannedAtMs: number): boolean {
  const changedMs = old.stamp?.[0] ?? scannedAtMs;
  const tickMs = changedMs % 1000 === 0 ? 2000 : 50;
  return (
    changedMs + tickMs < scannedAtMs &&
    old.kind === now.kind &&
    old.mode === now.mode &&
    isSameStamp(old.stamp, now.stamp)
  );
}

/** A file that has gone or become something else since the scan. */
const REPLACED = new Set(["ENOENT", "ENOTDIR", "EISDIR", "ELOOP", "EINVAL"]);

function readContent(file: BytePath, { kind }: Entry, required: boolean): Buffer | undefined {
  const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;
  let descriptor: number | undefined;
  try {
    if (kind === "link") return fs.readlinkSync(onDisk(file), "buffer");
    descriptor = fs.openSync(onDisk(file), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    return fs.readFileSync(descriptor);
  } catch (error) {
    const code = errorCode(error) ?? "";
    if (!required && (REPLACED.has(code) || code === "EACCES" || code === "EPERM")) return undefined;
    throw error;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}
