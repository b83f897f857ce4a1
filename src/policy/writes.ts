import { foldersUpFrom, kindOf } from "../project/disk.js";
import type { Workplace } from "../project/place.js";
import { baseOf, isPattern, pathsMatching } from "../project/tree.js";
import type { Action } from "./action.js";
import { stepsOf } from "./assess.js";
import { inProject } from "./files/judge.js";
import { isRebuilt } from "./files/kinds.js";

export interface Writes {
  /** False only for what is known to only read. */
  mayWrite: boolean;
  /** The real paths of the files and folders that exist and would be overwritten, moved or deleted. */
  paths: string[];
}

/** What to save before an action is approved, besides the project's own files. What a build makes again is left out. */
export function writesOf(action: Action, place: Workplace): Writes {
  if (action.kind === "read" || action.kind === "fetch") return { mayWrite: false, paths: [] };
  const steps = stepsOf({ ...action, caveat: undefined, leavesSandbox: false }, place);
  const findings = steps.flatMap((step) => step.findings);
  const named = [...new Set(findings.flatMap(({ overwrites }) => overwrites ?? []))];
  const unnamed = [
    ...named.filter((file) => isPattern(file) && !kindOf(file)).flatMap((each) => pathsMatching(each) ?? baseOf(each)),
    ...steps.flatMap(({ alsoOverwrites = [] }) => alsoOverwrites.flatMap((list) => list())),
  ].filter((file) => !isRebuilt(inProject(file, place) ?? ""));
  const paths = new Set([...named, ...unnamed].filter(kindOf));
  return {
    mayWrite: findings.some(({ grade, subject }) => grade !== "read" && subject?.kind !== "read"),
    paths: [...paths].filter((file) => !foldersUpFrom(file).some((above) => above !== file && paths.has(above))),
  };
}
