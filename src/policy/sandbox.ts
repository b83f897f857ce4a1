// What stays routine where less is known than usual: outside the agent's sandbox, or in an unknown folder.

import { isLockedAsCommitted } from "../project/git-queries.js";
import { UNKNOWN_FOLDER, type Workplace } from "../project/place.js";
import { hasHooks, worktreeAt } from "../project/repository.js";
import { isWithin } from "../text/is-within.js";
import { type ActionStep, type RiskFinding, unknown } from "./finding.js";

/** Outside a sandbox nothing may run that the agent could have written inside it. */
export function outsideSandbox(steps: readonly ActionStep[], place: Workplace): ActionStep[] {
  return withoutRoutine(steps, ({ code, lockfiles }, folders) => {
    if (code === "bookkeeping")
      return folders.some((folder) => hasHooks(worktreeAt(folder) ?? folder))
        ? "may run the repository's hooks outside the agent's sandbox"
        : undefined;
    if (!lockfiles) return "runs or writes outside the agent's sandbox";
    return folders.every((folder) => isLockedAsCommitted(folder, lockfiles, place))
      ? undefined
      : "installs outside the agent's sandbox, and not from an unchanged lockfile";
  });
}

export function inKnownFolders(steps: readonly ActionStep[], starts: readonly string[]): readonly ActionStep[] {
  if (!starts.some((folder) => isWithin(folder, UNKNOWN_FOLDER))) return steps;
  return withoutRoutine(steps, () => "writes or runs code in a folder that is not known");
}

/** Makes each routine finding unknown for which `objection` gives a reason. */
function withoutRoutine(
  steps: readonly ActionStep[],
  objection: (finding: RiskFinding, folders: readonly string[]) => string | undefined,
): ActionStep[] {
  return steps.map((step) => ({
    ...step,
    findings: step.findings.map((finding) => {
      const reason = finding.grade === "routine" ? objection(finding, step.folders) : undefined;
      return reason ? { ...finding, ...unknown(reason) } : finding;
    }),
  }));
}
