import { createHash } from "node:crypto";
import fs from "node:fs/promises";
import path from "node:path";
import { makePrivateFolder, unlessMissing } from "../system/files.js";
import { withLock } from "../system/lock.js";
import { toWatchmateError } from "../text/errors.js";
import type { GitAccess } from "./git.js";

export interface CheckpointContext extends GitAccess {
  stateDir: string;
  now: () => number;
}

/** One project's checkpoints: a bare git repository, with the records and a cache beside its objects. */
export interface CheckpointStore extends CheckpointContext {
  gitDir: string;
}

const LOCK_TIMEOUT_MS = 60_000;

export function storeOf(root: string | undefined, context: CheckpointContext): CheckpointStore {
  const name = root === undefined ? "no-project" : createHash("sha256").update(root).digest("hex").slice(0, 16);
  return storeNamed(`${name}.git`, context);
}

export async function allStores(context: CheckpointContext): Promise<CheckpointStore[]> {
  const names = (await unlessMissing(fs.readdir(path.join(context.stateDir, "checkpoints")))) ?? [];
  return names.filter((name) => name.endsWith(".git")).map((name) => storeNamed(name, context));
}

function storeNamed(name: string, { stateDir, env, signal, now }: CheckpointContext): CheckpointStore {
  return { stateDir, env, signal, now, gitDir: path.resolve(stateDir, "checkpoints", name) };
}

/** Runs `work` as the only user of the store, which it makes if need be. Any failure is a WatchmateError. */
export async function withStore<T>(
  store: CheckpointStore,
  work: () => Promise<T>,
  timeoutMs = LOCK_TIMEOUT_MS,
): Promise<T> {
  const { gitDir, signal } = store;
  try {
    return await withLock(`${gitDir}.lock`, { signal, what: "this project's checkpoints", timeoutMs }, async () => {
      await makeRepository(gitDir);
      return work();
    });
  } catch (error) {
    throw toWatchmateError(error);
  }
}

/** This is all that git asks of a repository. `git init` would add the user's templates and hooks. */
async function makeRepository(gitDir: string): Promise<void> {
  const head = path.join(gitDir, "HEAD");
  await Promise.all(["objects", "refs"].map((name) => makePrivateFolder(path.join(gitDir, name))));
  if (!(await unlessMissing(fs.stat(head)))?.size) await fs.writeFile(head, "ref: refs/heads/unused\n");
}

/** Replaces a file of the store atomically. The caller holds the lock, so one draft name serves, and a kill leaves no litter. */
export async function writeInStore(
  { gitDir }: CheckpointStore,
  name: string,
  data: string | Buffer,
  flush = false,
): Promise<void> {
  const [draft, file] = [path.join(gitDir, "draft"), path.join(gitDir, name)];
  await makePrivateFolder(path.dirname(file));
  await fs.writeFile(draft, data, { mode: 0o600, flush });
  await fs.rename(draft, file);
}
