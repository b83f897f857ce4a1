import fs from "node:fs/promises";
import path from "node:path";
import { unlessMissing } from "../system/files.js";
import { errorCode } from "../text/errors.js";
import { isObject, parseJson } from "../text/json.js";
import { git } from "./git.js";
import { RETENTION, type Retention } from "./limits.js";
import { type CheckpointRecord, readRecords, removeRecord } from "./records.js";
import { allStores, type CheckpointStore, withStore, writeInStore } from "./store.js";

/** What has been added to a store since it was last pruned. */
interface Growth {
  sinceMs: number;
  saves: number;
  bytes: number;
}

const PRUNE_AFTER = { ms: 86_400_000, saves: 100, bytes: 100 * 2 ** 20 };
const GROWTH_FILE = "growth.json";

/** Prunes when enough has been added or a day has passed. The caller holds the store's lock. */
export async function pruneIfDue(store: CheckpointStore): Promise<Growth> {
  const data = parseJson((await unlessMissing(fs.readFile(path.join(store.gitDir, GROWTH_FILE), "utf8"))) ?? "");
  const { sinceMs, saves, bytes } = isObject(data) ? data : {};
  const growth = { sinceMs: Number(sinceMs), saves: Number(saves), bytes: Number(bytes) };
  const isRecent = Math.abs(store.now() - growth.sinceMs) < PRUNE_AFTER.ms;
  if (isRecent && growth.saves < PRUNE_AFTER.saves && growth.bytes < PRUNE_AFTER.bytes) return growth;
  await prune(store, RETENTION);
  return { sinceMs: store.now(), saves: 0, bytes: 0 };
}

export async function noteGrowth(
  store: CheckpointStore,
  { sinceMs, saves, bytes }: Growth,
  addedBytes: number,
): Promise<void> {
  await writeInStore(store, GROWTH_FILE, JSON.stringify({ sinceMs, saves: saves + 1, bytes: bytes + addedBytes }));
}

/** Drops this project's oldest checkpoints, and then the projects that have been unused for longest. */
export async function prune(store: CheckpointStore, retention: Retention): Promise<void> {
  const records = await readRecords(store);
  let kept = records.filter(({ time }) => store.now() - Date.parse(time) <= retention.maxAgeMs);
  if (records.length > 0) await keepOnly(kept, records, store);
  while (kept.length > 1 && (await diskBytes(store)) > retention.maxProjectBytes) {
    const newer = kept.slice(0, Math.ceil(kept.length / 2));
    await keepOnly(newer, kept, store);
    kept = newer;
  }
  await pruneOtherProjects(store, retention);
}

/** The records alone say what is kept. git needs refs only while it packs, so they are written here. */
async function keepOnly(kept: CheckpointRecord[], all: CheckpointRecord[], store: CheckpointStore): Promise<void> {
  const dropped = all.slice(kept.length);
  for (const { id } of dropped) await removeRecord(store, id);
  await writeInStore(store, "packed-refs", kept.map(({ id, tree }) => `${tree} refs/kept/${id}\n`).join(""));
  const call = {
    gitDir: store.gitDir,
    settings: ["pack.threads=1", "pack.windowMemory=64m", "core.bigFileThreshold=8m"],
  };
  const whole = dropped.length > 0 || (await diskBytes(store)) > RETENTION.maxProjectBytes;
  await git(["repack", "-d", "-q", "-n", "--no-write-bitmap-index", ...(whole ? ["-a"] : [])], call, store);
  await git(["prune", "--expire=now"], call, store);
}

async function pruneOtherProjects(own: CheckpointStore, { maxAgeMs, maxTotalBytes }: Retention): Promise<void> {
  const others = [];
  for (const store of await allStores(own)) {
    if (store.gitDir !== own.gitDir) others.push({ store, usedMs: await lastUsedMs(store) });
  }
  let bytes = await diskBytes(own);
  for (const { store, usedMs } of others.sort((a, b) => b.usedMs - a.usedMs)) {
    bytes += await diskBytes(store);
    if (bytes <= maxTotalBytes && own.now() - usedMs <= maxAgeMs) continue;
    const remove = async (): Promise<void> => {
      if ((await lastUsedMs(store)) !== usedMs) return;
      // The records go first, so that a kill leaves none without its content.
      await fs.rm(path.join(store.gitDir, "records"), { recursive: true, force: true });
      await fs.rm(store.gitDir, { recursive: true, force: true });
    };
    await withStore(store, remove, 0).catch((error: unknown) => {
      if (errorCode(error) !== "busy") throw error;
    });
  }
}

/** When a record was last added, or else when the store was made. */
async function lastUsedMs({ gitDir }: CheckpointStore): Promise<number> {
  const changedMs = async (name: string): Promise<number | undefined> =>
    (await unlessMissing(fs.stat(path.join(gitDir, name))))?.mtimeMs;
  return (await changedMs("records")) ?? (await changedMs("HEAD")) ?? Date.now();
}

async function diskBytes({ gitDir }: CheckpointStore): Promise<number> {
  const names = (await unlessMissing(fs.readdir(gitDir, { recursive: true }))) ?? [];
  const stats = await Promise.all(names.map((name) => unlessMissing(fs.lstat(path.join(gitDir, name)))));
  return stats.reduce((bytes, each) => bytes + (each?.blocks ?? 0) * 512, 0);
}
