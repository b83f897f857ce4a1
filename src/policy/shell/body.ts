// Judges the shell code in a package script, a recipe or a script file, as part of the command that runs it.
import { realPath } from "../../project/disk.js";
import { inProject, isScratch } from "../files/judge.js";
import { type ActionStep, type FindingCode, type RiskFinding, ROUTINE, unknown } from "../finding.js";
import type { ScriptBody } from "../programs/program.js";
import { withoutMarks } from "./open-value.js";
import { type LineWalk, type ShellScope, withArguments } from "./scope.js";

const MAX_NESTED_BODIES = 8;
const TOO_LONG = unknown("runs a script that is too long or too deeply nested to be judged", "unreadable");

/** A test or a build runs the project's code in any case, so in its body these are no more than that. */
const PART_OF_EVERYDAY_WORK: ReadonlySet<FindingCode> = new Set([
  "runs-code",
  "runs-project-file",
  "deletes-output",
  "overwrites-source",
  "open-value",
  "sets-variable",
  "changes-shell",
  "installs-hooks",
]);

type CallingStep = Pick<ActionStep, "commands" | "spellings" | "folders">;

export function judgeBody(body: ScriptBody, caller: CallingStep, scope: ShellScope, walk: LineWalk): void {
  const key = [body.folder, body.script, ...(body.argv ?? [])].join("\0");
  const trail = walk.body?.trail ?? [];
  if (trail.includes(key)) return;
  const everyday = body.everyday || walk.body?.everyday === true;
  const inner: LineWalk = {
    ...walk,
    steps: [],
    depth: 0,
    budget: walk.line.budgetForBodies,
    body: { trail: [...trail, key], everyday, functions: new Map() },
  };
  const [file = "sh", ...args] = body.argv ?? [];
  const variables = new Map([...scope.variables, ...(scope.settings ?? []), ["0", file]]);
  const start = withArguments({ folders: [realPath(body.folder)], branch: scope.branch, variables }, args);
  const tooDeep = trail.length >= MAX_NESTED_BODIES;
  if (!tooDeep) walk.script(body.script, start, inner);
  if (tooDeep || inner.budget.left < 0)
    inner.steps.push({ commands: [], spellings: [], folders: [], findings: [TOO_LONG] });

  const isOwn = (folder: string): boolean =>
    inProject(folder, walk.place) !== undefined || isScratch(folder, walk.place);
  for (const step of inner.steps) {
    const lenient = everyday && step.folders.every(isOwn);
    walk.steps.push({
      ...step,
      // A rule for the caller is a rule for all that it runs.
      commands: [...step.commands, ...caller.commands.map(withoutMarks)],
      spellings: [...step.spellings, ...caller.spellings.map(withoutMarks)],
      folders: caller.folders,
      within: step.within ?? body.label,
      findings: step.within ? step.findings : step.findings.map((each) => asPartOf(body.label, each, lenient)),
    });
  }
}

function asPartOf(label: string, finding: RiskFinding, lenient: boolean): RiskFinding {
  if (lenient && PART_OF_EVERYDAY_WORK.has(finding.code)) return { ...finding, ...ROUTINE, needsOwnRule: false };
  if (finding.grade === "read" || finding.grade === "routine") return { ...finding, needsOwnRule: false };
  return {
    ...finding,
    reason: `${finding.reason}, in ${label.slice(0, 80)}`,
    needsOwnRule: finding.needsOwnRule && finding.grade === "high",
    ruleMustName: undefined,
  };
}
