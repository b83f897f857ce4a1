import { diffSince } from "../checkpoints/diff.js";
import { listCheckpoints } from "../checkpoints/list.js";
import { planUndo, type UndoPlan, undo } from "../checkpoints/undo.js";
import type { Context } from "../core/context.js";
import { refusal } from "../text/errors.js";
import { sha256 } from "../text/format.js";
import { audited } from "./audited.js";

const MAX_PATCH_BYTES = 500_000;

export async function checkpointsIn({ cwd }: { cwd: string }, context: Context) {
  return (await listCheckpoints({ cwd }, context)).map(({ id, time, label, agent }) => ({ id, time, label, agent }));
}

/** What has changed since a checkpoint, and what an undo would do about it. */
export async function changesSince({ id }: { id: string }, context: Context) {
  const plan = await planUndo({ id }, context);
  const { files, patch, truncated } = await diffSince({ id, maxPatchBytes: MAX_PATCH_BYTES }, context);
  return { files, patch, truncated, plan, plan_id: idOf(plan) };
}

/** Refuses if it would now touch other files than those that the owner was shown. */
export async function undoAsShown({ id, plan_id }: { id: string; plan_id: string }, context: Context) {
  const plan = await planUndo({ id }, context);
  if (idOf(plan) !== plan_id)
    throw refusal("changed", "other files have changed since you looked. Nothing was undone.", "Read the new list.");
  const facts = { request: { undo: id }, cwd: plan.checkpoint.root, checkpoint: id, outcome: "undone" } as const;
  return audited(facts, () => undo({ id }, context), context);
}

function idOf({ checkpoint, steps }: UndoPlan): string {
  return sha256(JSON.stringify([checkpoint.id, steps])).slice(0, 24);
}
