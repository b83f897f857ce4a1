import { randomBytes } from "node:crypto";
import fs from "node:fs/promises";
import path from "node:path";
import { unlessMissing } from "../system/files.js";
import { WatchmateError } from "../text/errors.js";
import { isObject, parseJson } from "../text/json.js";
import { allStores, type CheckpointContext, type CheckpointStore, writeInStore } from "./store.js";

const VERSION = 1;

export interface Checkpoint {
  id: string;
  time: string;
  /** What was about to happen. */
  label: string;
  /** The project. Without one, only `paths` are held. */
  root?: string | undefined;
  /** What the action named. These are held whole, even where git ignores them. */
  paths: string[];
  agent?: string | undefined;
  session?: string | undefined;
  /** The project's largest files, where they did not fit. */
  too_large?: string[] | undefined;
}

export interface CheckpointRecord extends Checkpoint {
  /** The git tree that holds the files. */
  tree: string;
}

export async function addRecord(
  store: CheckpointStore,
  fields: Omit<CheckpointRecord, "id" | "time">,
  previous: Checkpoint | undefined,
): Promise<CheckpointRecord> {
  // Two checkpoints of one millisecond must still have an order.
  const [nowMs, nextMs] = [store.now(), previous ? Date.parse(previous.time) + 1 : 0];
  const time = new Date(nextMs > nowMs && nextMs < nowMs + 1000 ? nextMs : nowMs).toISOString();
  const record = { id: randomBytes(5).toString("hex"), time, ...fields };
  await writeInStore(store, `records/${record.id}.json`, `${JSON.stringify({ version: VERSION, ...record })}\n`, true);
  return record;
}

export async function recordIds({ gitDir }: CheckpointStore): Promise<string[]> {
  const names = (await unlessMissing(fs.readdir(path.join(gitDir, "records")))) ?? [];
  return names.flatMap((name) => /^([0-9a-f]+)\.json$/.exec(name)?.[1] ?? []);
}

/** Undefined when it is missing or damaged. One from a later release is an error, so that nothing of it is pruned. */
export async function readRecord(store: CheckpointStore, id: string): Promise<CheckpointRecord | undefined> {
  const data = parseJson((await unlessMissing(fs.readFile(recordFile(store, id), "utf8"))) ?? "");
  if (!isObject(data)) return undefined;
  const { version, ...record } = data;
  if (typeof version === "number" && version > VERSION) {
    throw new WatchmateError("newer_format", `Checkpoint ${id} was saved by a later watchmate.`, "Upgrade watchmate.");
  }
  return isRecord(record) ? record : undefined;
}

function isRecord(data: Record<string, unknown>): data is Record<string, unknown> & CheckpointRecord {
  const texts = [data.id, data.time, data.label, data.tree];
  return texts.every((text) => typeof text === "string") && Array.isArray(data.paths);
}

/** The newest first. */
export async function readRecords(store: CheckpointStore): Promise<CheckpointRecord[]> {
  const records = [];
  for (const id of await recordIds(store)) records.push(await readRecord(store, id));
  return records.filter((record) => record !== undefined).sort(newestFirst);
}

export function newestFirst(a: Checkpoint, b: Checkpoint): number {
  return Date.parse(b.time) - Date.parse(a.time);
}

export async function removeRecord(store: CheckpointStore, id: string): Promise<void> {
  await fs.rm(recordFile(store, id), { force: true });
}

export async function findRecord(
  id: string,
  context: CheckpointContext,
): Promise<{ store: CheckpointStore; record: CheckpointRecord }> {
  for (const store of /^[0-9a-f]{1,40}$/.test(id) ? await allStores(context) : []) {
    const record = await readRecord(store, id);
    if (record) return { store, record };
  }
  throw new WatchmateError(
    "not_found",
    `There is no checkpoint ${JSON.stringify(id)}.`,
    "`watchmate checkpoints` lists those that are kept.",
  );
}

export function withoutTree({ tree: _, ...checkpoint }: CheckpointRecord): Checkpoint {
  return checkpoint;
}

function recordFile({ gitDir }: CheckpointStore, id: string): string {
  return path.join(gitDir, "records", `${id}.json`);
}
