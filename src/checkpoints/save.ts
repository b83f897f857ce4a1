import { redactedLine } from "../text/redact.js";
import { linkChain, toBytePath, toText } from "./byte-path.js";
import { noteGrowth, pruneIfDue } from "./prune.js";
import { keepSnapshot, takeSnapshot } from "./snapshot.js";
import { type CheckpointContext, storeOf, withStore } from "./store.js";

export interface SaveRequest {
  /** The real path of the agent's project. Without one, only `paths` are saved. */
  root: string | undefined;
  /** The absolute files and folders that the action would overwrite or delete. They may be ignored, outside or absent. */
  paths: readonly string[];
  label: string;
  agent?: string | undefined;
  session?: string | undefined;
}

/** An older checkpoint is not given again, because it would expire early. */
const MAX_REUSE_AGE_MS = 3_600_000;
const MAX_LABEL_CHARS = 200;

/** Saves the project and `paths`. Where nothing has changed since this session's checkpoint, it gives that one again. */
export async function saveCheckpoint(request: SaveRequest, context: CheckpointContext): Promise<{ id: string }> {
  const { root, agent, session } = request;
  const store = storeOf(root, context);
  return withStore(store, async () => {
    const paths = [...new Set(request.paths.flatMap(reachedBy))].sort();
    const growth = await pruneIfDue(store);
    const snapshot = await takeSnapshot({ root, paths }, store);
    const { newest } = snapshot;
    const isRepeat =
      newest?.tree === snapshot.tree &&
      JSON.stringify([newest.agent, newest.session, newest.paths]) === JSON.stringify([agent, session, paths]) &&
      store.now() - Date.parse(newest.time) < MAX_REUSE_AGE_MS;
    if (isRepeat) return { id: newest.id };
    await noteGrowth(store, growth, snapshot.addedBytes);
    const label = redactedLine(request.label, MAX_LABEL_CHARS);
    const { id } = await keepSnapshot(snapshot, { label, root, paths, agent, session }, store);
    return { id };
  });
}

/** A write to a link changes the file that it leads to, so both are saved. A device has nothing to save. */
function reachedBy(target: string): string[] {
  if (/^\/(?:dev(?!\/shm\/)|proc|sys)\//.test(target)) return [];
  return linkChain(toBytePath(target)).map(toText);
}
