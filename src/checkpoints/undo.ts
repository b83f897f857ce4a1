import { describeError, toWatchmateError, WatchmateError } from "../text/errors.js";
import { type Comparison, compare, shownPath } from "./compare.js";
import { isHeld } from "./entries.js";
import { type Checkpoint, type CheckpointRecord, findRecord, withoutTree } from "./records.js";
import { restore } from "./restore.js";
import { keepSnapshot } from "./snapshot.js";
import { type CheckpointContext, withStore } from "./store.js";

export interface UndoRequest {
  id: string;
  /** Absolute files and folders. Without any, everything is put back. */
  paths?: readonly string[] | undefined;
}

export interface UndoStep {
  /** Relative to the project, or absolute outside it. A folder ends in a slash. */
  path: string;
  action: "restore" | "recreate" | "remove";
}

export interface UndoPlan {
  checkpoint: Checkpoint;
  steps: UndoStep[];
  /** What is not put back, because that would destroy something that no checkpoint holds. */
  left: string[];
  /** What has gone since and cannot come back, because the checkpoint does not hold it, such as an ignored file. */
  not_held: string[];
}

export interface UndoResult extends UndoPlan {
  /** The checkpoint of the files as they were before the undo. Absent when there was nothing to do. */
  saved_as?: string | undefined;
}

/** What `undo` would do now. It changes none of the user's files. */
export async function planUndo({ id, paths = [] }: UndoRequest, context: CheckpointContext): Promise<UndoPlan> {
  const { store, record } = await findRecord(id, context);
  return withStore(store, async () => planOf(record, await compare(record, paths, store)));
}

/** Saves the present, and then puts the files back. After a kill, the same call finishes the work. */
export async function undo({ id, paths = [] }: UndoRequest, context: CheckpointContext): Promise<UndoResult> {
  const { store, record } = await findRecord(id, context);
  return withStore(store, async () => {
    const comparison = await compare(record, paths, store);
    const { snapshot, differences, blocked } = comparison;
    if (differences.length === 0) return planOf(record, comparison);
    const about = { label: `undo ${id}`, root: record.root, paths: record.paths };
    const present = await keepSnapshot(snapshot, about, store);
    const left = new Set(
      await restore(differences, store).catch((error: unknown) => {
        throw new WatchmateError(
          toWatchmateError(error).code,
          `The undo stopped part of the way: ${describeError(error)}`,
          `Run it again to finish, or go back with \`watchmate undo ${present.id}\`.`,
        );
      }),
    );
    const done = differences.filter(({ file }) => !left.has(file));
    return {
      ...planOf(record, { ...comparison, differences: done, blocked: [...blocked, ...left] }),
      saved_as: present.id,
    };
  });
}

function planOf(record: CheckpointRecord, { differences, blocked, lost }: Comparison): UndoPlan {
  const steps = differences.map(({ file, saved, present }): UndoStep => {
    const isFolder = (isHeld(saved) ? saved : present).kind === "folder";
    const action = isHeld(saved) ? (isHeld(present) ? "restore" : "recreate") : "remove";
    return { path: shownPath(file, record.root) + (isFolder ? "/" : ""), action };
  });
  const shown = (file: string): string => shownPath(file, record.root);
  return { checkpoint: withoutTree(record), steps, left: blocked.map(shown), not_held: lost.map(shown) };
}
