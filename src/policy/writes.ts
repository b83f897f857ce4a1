import type { Workplace } from "../project/place.js";
import type { Action } from "./action.js";
import { stepsOf } from "./assess.js";
import { inProject } from "./files/judge.js";
import { isBuildOutput, isWithin } from "./files/kinds.js";

export interface Writes {
  /** False only for what is known to only read. */
  mayWrite: boolean;
  /** The real paths of the files and folders that exist and would be overwritten, moved or deleted. */
  paths: string[];
}

/** What to save before an action is approved, besides the project's own files. What a build makes again is left out. */
export function writesOf(action: Action, place: Workplace): Writes {
  if (action.kind === "read" || action.kind === "fetch") return { mayWrite: false, paths: [] };
  const findings = stepsOf({ ...action, caveat: undefined, leavesSandbox: false }, place).flatMap(
    (step) => step.findings,
  );
  const named = new Set(findings.flatMap(({ overwrites }) => overwrites ?? []));
  const paths = [...named].filter((file) => place.kindOf(file) && !isBuildOutput(inProject(file, place) ?? ""));
  return {
    mayWrite: findings.some(({ grade }) => grade !== "read"),
    paths: paths.filter((file) => !paths.some((other) => other !== file && isWithin(file, other))),
  };
}
