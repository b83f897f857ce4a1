// The entries of the newest checkpoint, which spare the next one from reading files that have not changed.
// They are stored by column, because JSON with an object for each file took a fifth of a checkpoint's time.
import fs from "node:fs/promises";
import path from "node:path";
import { unlessMissing } from "../system/files.js";
import { isObject, parseJson } from "../text/json.js";
import type { BytePath } from "./byte-path.js";
import type { Entries, Entry } from "./entries.js";
import { type CheckpointRecord, readRecord } from "./records.js";
import { type CheckpointStore, writeInStore } from "./store.js";

export interface Cache {
  record: CheckpointRecord;
  scannedAtMs: number;
  files: readonly BytePath[];
  entryOf(file: BytePath): Entry | undefined;
}

const FILE = "newest-1.cache";
const KINDS = ["file", "link", "folder", "skipped", "absent"] as const;
/** For each entry: its kind, its mode and the four parts of its stamp. */
const NUMBERS = 6;
const NO_BLOB = " ".repeat(40);

/** The file holds a line of JSON, then all numbers, all blob ids and all paths. */
export async function writeCache(
  id: string,
  scannedAtMs: number,
  entries: Entries,
  store: CheckpointStore,
): Promise<void> {
  const numbers = new Float64Array(entries.size * NUMBERS);
  const blobs: string[] = [];
  for (const { kind, mode, stamp, blob = NO_BLOB } of entries.values()) {
    const at = blobs.length * NUMBERS;
    numbers[at] = KINDS.indexOf(kind);
    numbers[at + 1] = mode;
    if (stamp) numbers.set(stamp, at + 2);
    blobs.push(blob);
  }
  const texts = [blobs.join(""), [...entries.keys()].join("\0")].map((text) => Buffer.from(text, "latin1"));
  const body = [Buffer.from(numbers.buffer), ...texts];
  const bytes = body.reduce((sum, { length }) => sum + length, 0);
  const header = Buffer.from(`${JSON.stringify({ id, scannedAtMs, count: entries.size, bytes })}\n`);
  await writeInStore(store, FILE, Buffer.concat([header, ...body]));
}

/** A cache is void when a crash has cut it short, or when its checkpoint, and so perhaps its content, has been pruned. */
export async function readCache(store: CheckpointStore): Promise<Cache | undefined> {
  const data = (await unlessMissing(fs.readFile(path.join(store.gitDir, FILE)))) ?? Buffer.alloc(0);
  const body = data.subarray(data.indexOf("\n") + 1);
  const header = parseJson(data.toString("utf8", 0, data.length - body.length));
  if (!isObject(header) || header.bytes !== body.length) return undefined;
  const record = await readRecord(store, String(header.id));
  if (!record) return undefined;
  const count = Number(header.count);
  const numbers = new Float64Array(count * NUMBERS);
  const blobsAt = body.copy(Buffer.from(numbers.buffer));
  const filesAt = blobsAt + count * NO_BLOB.length;
  const blobs = body.toString("latin1", blobsAt, filesAt);
  const files = body.toString("latin1", filesAt).split("\0", count);
  const indexOf = finder(files);
  const entryOf = (file: BytePath): Entry | undefined => {
    const index = indexOf(file);
    if (index === undefined) return undefined;
    const number = (column: number): number => numbers[index * NUMBERS + column] ?? 0;
    const [kind = "skipped", mode] = [KINDS[number(0)], number(1)];
    if (kind !== "file" && kind !== "link") return { kind, mode, size: 0 };
    const blob = blobs.slice(index * NO_BLOB.length, (index + 1) * NO_BLOB.length);
    return { kind, mode, size: number(5), blob, stamp: [number(2), number(3), number(4), number(5)] };
  };
  return { record, scannedAtMs: Number(header.scannedAtMs), files, entryOf };
}

/** Two scans mostly meet the files in the same order, so an index is built only once they differ. */
function finder(files: readonly BytePath[]): (file: BytePath) => number | undefined {
  let next = 0;
  let indexes: Map<BytePath, number> | undefined;
  return (file) => {
    if (files[next] === file) return next++;
    indexes ??= new Map(files.map((each, index) => [each, index]));
    const index = indexes.get(file);
    if (index !== undefined) next = index + 1;
    return index;
  };
}
