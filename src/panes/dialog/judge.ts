// This module brings in the shell parser, so a scan loads it only when a pane shows a dialog.

import { agentNamed } from "../../agents/index.js";
import type { ParsedDialog } from "../../agents/kit/screen-reading.js";
import type { Snapshot } from "../../agents/kit/snapshot.js";
import type { Action, Assessment } from "../../policy/action.js";
import { assess } from "../../policy/assess.js";
import { realPathFrom } from "../../project/disk.js";
import { type OwnerFolders, placeOf, UNKNOWN_FOLDER, type Workplace } from "../../project/place.js";
import { actionOf } from "./action.js";

/** What a dialog asks for, where it would happen, and what that amounts to. */
export interface Judgement {
  action: Action;
  place: Workplace;
  assessment: Assessment;
}

const KEEP_ASSESSMENT_MS = 3000;
const recent = new Map<string, { atMs: number; assessment: Assessment }>();

export function judgeDialog(
  dialog: ParsedDialog,
  { cols, cwd, log, agent }: Pick<Snapshot, "cols" | "cwd" | "log"> & { agent?: string | undefined },
  surroundings: OwnerFolders,
): Judgement {
  const asked = actionOf(dialog, dialog.columns ?? cols);
  const own = placeOf(cwd, surroundings);
  // A call chooses the folder in which its command runs, but that does not make the folder the agent's project.
  const leavesSandbox = agentNamed(agent)?.asksToLeaveSandbox;
  const named = cwd
    ? dialog.folders?.map((folder) =>
        realPathFrom(
          cwd,
          folder.replace(/^~/, () => `${own.home}/`),
        ),
      )
    : undefined;
  // Out of its sandbox a call may choose any folder, and only the log says which.
  const folders = named ?? (leavesSandbox ? [own.cwd, UNKNOWN_FOLDER] : undefined);
  const place = named?.[0] ? { ...own, branch: placeOf(named[0], surroundings).branch } : own;
  const action = {
    ...asked,
    ...(asked.kind === "command" && { folders, leavesSandbox }),
    ...(asked.kind === "grant" && named && { folders: named }),
    caveat: dialog.caveat ?? asked.caveat,
  };
  const assessment = assessRecently(action, place);
  if (!log?.planning || dialog.kind !== "permission" || assessment.level === "low")
    return { action, place, assessment };
  // Its dialog looks as it does in any other mode.
  const premature = { ...action, caveat: action.caveat ?? "goes ahead while the agent should only plan" };
  return { action: premature, place, assessment: assessRecently(premature, place) };
}

/** A dialog is looked at several times a second. Only what is shown may be this old: a decision reads the project anew. */
function assessRecently(action: Action, place: Workplace): Assessment {
  const now = performance.now();
  for (const [key, { atMs }] of recent) if (now - atMs > KEEP_ASSESSMENT_MS) recent.delete(key);
  const key = JSON.stringify([action, place]);
  const entry = recent.get(key) ?? { atMs: now, assessment: assess(action, place) };
  recent.set(key, entry);
  return entry.assessment;
}
