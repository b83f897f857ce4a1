// This module brings in the shell parser, so a scan loads it only when a pane shows a dialog.
import path from "node:path";
import type { ParsedDialog } from "../../agents/kit/screen-reading.js";
import type { Snapshot } from "../../agents/kit/snapshot.js";
import { type Place, placeOf, type Surroundings } from "../../core/place.js";
import type { Action, Assessment } from "../../policy/action.js";
import { assess } from "../../policy/assess.js";
import { actionOf } from "./action.js";

/** What a dialog asks for, where it would happen, and what that amounts to. */
export interface Judgement {
  action: Action;
  place: Place;
  assessment: Assessment;
}

export function judgeDialog(
  dialog: ParsedDialog,
  { cols, cwd }: Pick<Snapshot, "cols" | "cwd">,
  surroundings: Surroundings,
): Judgement {
  const action = actionOf(dialog, cols);
  const place = placeOf(cwd && path.resolve(cwd, dialog.call?.cwd ?? "."), surroundings);
  return { action, place, assessment: assess(action, place) };
}
