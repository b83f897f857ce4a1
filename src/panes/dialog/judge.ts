// This module brings in the shell parser, so a scan loads it only when a pane shows a dialog.
import { agentNamed } from "../../agents/index.js";
import type { ParsedDialog } from "../../agents/kit/screen-reading.js";
import type { Snapshot } from "../../agents/kit/snapshot.js";
import type { Action, Assessment } from "../../policy/action.js";
import { assess } from "../../policy/assess.js";
import { placeOf, type Surroundings, type Workplace } from "../../project/place.js";
import { actionOf } from "./action.js";

/** What a dialog asks for, where it would happen, and what that amounts to. */
export interface Judgement {
  action: Action;
  place: Workplace;
  assessment: Assessment;
}

export function judgeDialog(
  dialog: ParsedDialog,
  { cols, cwd, log, agent }: Pick<Snapshot, "cols" | "cwd" | "log"> & { agent?: string | undefined },
  surroundings: Surroundings,
): Judgement {
  const asked = actionOf(dialog, dialog.columns ?? cols);
  const own = placeOf(cwd, surroundings);
  // A call chooses the folder in which its command runs, but that does not make the folder the agent's project.
  const folders = cwd
    ? dialog.folders?.map((folder) =>
        own.realPath(/^[/~]/.test(folder) ? folder.replace(/^~/, () => `${own.home}/`) : `${cwd}/${folder}`),
      )
    : undefined;
  const place = folders?.[0] ? { ...own, branch: placeOf(folders[0], surroundings).branch } : own;
  const leavesSandbox = agentNamed(agent)?.asksToLeaveSandbox;
  const action = {
    ...asked,
    ...(asked.kind === "command" && { folders, leavesSandbox }),
    caveat: dialog.caveat ?? asked.caveat,
  };
  const assessment = assess(action, place);
  if (!log?.planning || dialog.kind !== "permission" || assessment.level === "low")
    return { action, place, assessment };
  // Its dialog looks as it does in any other mode.
  const premature = { ...action, caveat: action.caveat ?? "goes ahead while the agent should only plan" };
  return { action: premature, place, assessment: assess(premature, place) };
}
