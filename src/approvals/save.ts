import type { ApprovalRequest } from "../channels/request.js";
import type { Context } from "../core/context.js";
import { writesOf } from "../policy/writes.js";
import type { Workplace } from "../project/place.js";
import type { Actor } from "../store/answers.js";
import { errorMessage, refusal } from "../text/errors.js";
import { isWithin } from "../text/is-within.js";
import type { AuditTrail } from "./trail.js";

export type SaveContext = Pick<Context, "stateDir" | "env" | "signal" | "now">;

/** What cannot be saved is approved only by the owner, who is warned. */
export async function saveBefore(
  { request, by }: { request: ApprovalRequest; by: Actor },
  trail: AuditTrail,
  context: SaveContext,
): Promise<void> {
  try {
    trail.note({ checkpoint: await checkpointFor(request, context) });
  } catch (error) {
    context.signal.throwIfAborted();
    const what = `no checkpoint could be saved, so this cannot be undone. ${errorMessage(error)}`;
    if (by === "owner") trail.warnings.push(`Note: ${what}`);
    else throw refusal("checkpoint", what, `Tell the human, who can run \`watchmate approve ${request.from.pane}\`.`);
  }
}

/** Saves what a request may overwrite, and gives the checkpoint's id. Undefined when there is nothing to save. */
export async function checkpointFor(
  { action, place, subject, from }: ApprovalRequest,
  context: SaveContext,
): Promise<string | undefined> {
  const { mayWrite, paths } = writesOf(action, place);
  const root = worktreeOf((action.kind === "command" && action.folders?.[0]) || place.cwd, place) ?? place.roots[0];
  if (!mayWrite || (!root && paths.length === 0)) return undefined;
  const { saveCheckpoint } = await import("../checkpoints/save.js");
  return (await saveCheckpoint({ root, paths, label: subject, agent: from.agent, session: from.session }, context)).id;
}

/** An agent may have moved to another worktree, and one worktree may lie inside another. */
function worktreeOf(folder: string, { worktrees }: Workplace): string | undefined {
  return worktrees.filter((root) => isWithin(folder, root)).sort((a, b) => b.length - a.length)[0];
}
