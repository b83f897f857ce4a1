import { isWithin } from "../text/is-within.js";
import { realPath, toBytePath, toText } from "./byte-path.js";
import { type Checkpoint, newestFirst, readRecord, readRecords, recordIds, withoutTree } from "./records.js";
import { allStores, type CheckpointContext, type CheckpointStore } from "./store.js";

export interface CheckpointFilter {
  /** Only those of the project that holds this folder or, where none does, of the projects and files under it. */
  cwd?: string | undefined;
  agent?: string | undefined;
  session?: string | undefined;
  sinceMs?: number | undefined;
  untilMs?: number | undefined;
}

/** The newest first. */
export async function listCheckpoints(filter: CheckpointFilter, context: CheckpointContext): Promise<Checkpoint[]> {
  const { agent, session, sinceMs = 0, untilMs = Number.POSITIVE_INFINITY } = filter;
  const cwd = filter.cwd && toText(realPath(toBytePath(filter.cwd)));
  const stores = await allStores(context);
  const records = await Promise.all((cwd ? await storesFor(cwd, stores) : stores).map(readRecords));
  return records
    .flat()
    .filter((record) => !cwd || record.root !== undefined || record.paths.some((file) => isWithin(file, cwd)))
    .filter((record) => (agent ?? record.agent) === record.agent && (session ?? record.session) === record.session)
    .filter(({ time }) => Date.parse(time) >= sinceMs && Date.parse(time) <= untilMs)
    .sort(newestFirst)
    .map(withoutTree);
}

async function storesFor(cwd: string, stores: CheckpointStore[]): Promise<CheckpointStore[]> {
  const roots = await Promise.all(stores.map(rootOf));
  const [nearest] = roots
    .filter((root) => root !== undefined && isWithin(cwd, root))
    .sort()
    .reverse();
  return stores.filter((_, index) => {
    const root = roots[index];
    return root === undefined || (nearest ? root === nearest : isWithin(root, cwd));
  });
}

async function rootOf(store: CheckpointStore): Promise<string | undefined> {
  for (const id of await recordIds(store)) {
    const record = await readRecord(store, id);
    if (record) return record.root;
  }
  return undefined;
}
