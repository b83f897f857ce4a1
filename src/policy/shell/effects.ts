// Judges what a program does, in the place where it does it.

import { realPathFrom } from "../../project/disk.js";
import { foreignStashes, worktreeAt } from "../../project/repository.js";
import { baseOf } from "../../project/tree.js";
import { isWithin } from "../../text/is-within.js";
import { inProject, judgeFile } from "../files/judge.js";
import { judgeSearch } from "../files/search.js";
import { type ActionStep, high, needsOwnRule, OUTSIDE, type RiskFinding, ROUTINE, unknown } from "../finding.js";
import { testsProduction } from "../programs/alarms.js";
import { effectsOf, plainName } from "../programs/index.js";
import type { FileEffect, Interpreter, ProgramEffect } from "../programs/program.js";
import { wildcardMatch } from "../wildcard.js";
import { judgeBody } from "./body.js";
import { withoutMarks } from "./open-value.js";
import { type LineWalk, type ShellScope, withVariable } from "./scope.js";

const MAX_WRAPPERS = 12;
const CHANGED_SCRIPT = needsOwnRule(unknown("changes a script and then runs it"));
const FOREIGN_STASH = needsOwnRule(unknown("takes work that was stashed in another worktree"));

type Texts = Pick<ActionStep, "commands" | "spellings">;

/** Judges a program with its arguments. `outer` are the texts of the wrappers around it. */
export function runProgram(
  argv: readonly string[],
  outer: Texts,
  scope: ShellScope,
  walk: LineWalk,
  readBy?: Interpreter,
): ShellScope {
  const [program = "", ...args] = argv;
  const commands = [argv.join(" "), ...outer.commands];
  const spellings = [[plainName(program), ...args].join(" "), ...outer.spellings];
  const variables = [...scope.variables].flatMap(([name, value]) => (name === "0" ? [] : `${name}=${value}`));
  const context = [...outer.spellings, ...variables].join(" ");
  const effects =
    commands.length > MAX_WRAPPERS
      ? [needsOwnRule(high("has too many wrappers to be judged", "unreadable"))]
      : effectsOf(program, { args, input: scope.input, branch: scope.branch, context }, readBy);
  return stepFor(commands, spellings, effects, scope, walk);
}

/** Turns what a program does into a step, and follows it into the commands that it runs. */
export function stepFor(
  commands: readonly string[],
  given: readonly string[],
  effects: readonly ProgramEffect[],
  scope: ShellScope,
  walk: LineWalk,
): ShellScope {
  const { place } = walk;
  const spellings = [...given, ...effects.flatMap((effect) => ("spelling" in effect ? effect.spelling : []))];
  const findings: RiskFinding[] = [];
  const alsoOverwrites: (() => string[])[] = [];
  let after: ShellScope = { ...scope, input: undefined };
  let wraps = false;

  const apply = (list: readonly ProgramEffect[], start: ShellScope): ShellScope => {
    let here = start;
    for (const effect of list) {
      const { folders } = here;
      walk.budget.left -= folders.length;
      if (walk.budget.left < 0) break;
      if ("grade" in effect) findings.push(inItsPlace(effect, folders, spellings, walk));
      else if ("use" in effect) findings.push(...folders.flatMap((folder) => judgeFileEffect(effect, folder, walk)));
      else if ("folder" in effect) {
        here = { ...here, folders: folders.map((from) => realPathFrom(from, effect.folder)) };
        if (effect.stays) after = { ...after, folders: here.folders };
      } else if ("run" in effect) {
        wraps = true;
        const inner = runProgram(effect.run, { commands, spellings }, here, walk, effect.readBy);
        after = effect.sameShell ? inner : { ...after, input: inner.input };
      } else if ("script" in effect)
        walk.script(effect.script, { ...here, variables: new Map(), input: undefined }, walk);
      else if ("body" in effect) judgeBody(effect.body, { commands, spellings, folders: scope.folders }, here, walk);
      else if ("inFolder" in effect)
        for (const folder of folders) apply(effect.inFolder(folder, place), { ...here, folders: [folder] });
      else if ("reliesOn" in effect) {
        if (effect.reliesOn.some((file) => wasWritten(file, walk))) findings.push(CHANGED_SCRIPT);
      } else if ("alsoOverwrites" in effect)
        alsoOverwrites.push(() => folders.flatMap((folder) => effect.alsoOverwrites(folder, place)));
      else if ("takesStash" in effect) {
        // Each entry that the line has already taken moves the rest up.
        const reached = (root = ""): boolean[] =>
          foreignStashes(root).slice(effect.takesStash, effect.takesStash + taken);
        const taken = ++walk.line.stashesTaken;
        if (folders.some((folder) => worktreeAt(folder) && reached(worktreeAt(folder)).includes(true)))
          findings.push(FOREIGN_STASH);
      } else if ("variable" in effect) after = withVariable(after, effect.variable, effect.value);
      else if ("output" in effect) after = { ...after, input: effect.output };
      else if ("branch" in effect) after = { ...after, branch: effect.branch };
    }
    return here;
  };

  const { folders } = apply(effects, scope);
  walk.line.written.push(...findings.flatMap(({ overwrites }) => overwrites ?? []));
  // A wrapper that does nothing of its own lives on in the command that it runs.
  if (findings.length > 0 || !wraps) {
    const texts = { commands: commands.map(withoutMarks), spellings: spellings.map(withoutMarks) };
    walk.steps.push({ ...texts, folders, findings, alsoOverwrites });
  }
  return after;
}

/** Everyday work is so only in the project, and not against a live system. */
function inItsPlace(
  finding: RiskFinding,
  folders: readonly string[],
  texts: readonly string[],
  { place }: LineWalk,
): RiskFinding {
  if (finding.grade !== "routine") return finding;
  // An agent that was started in the home folder has no project, but works there all the same.
  const isOwn = (folder: string): boolean =>
    inProject(folder, place) !== undefined || (folder === place.cwd && folder === place.home);
  if (!folders.every(isOwn)) return OUTSIDE;
  return finding.code === "routine" && texts.some(testsProduction)
    ? unknown("runs tests against a live system")
    : finding;
}

function judgeFileEffect(
  { use, path, reach, needsOwnRule: own, routineIfBuildOutput }: FileEffect,
  folder: string,
  { place }: LineWalk,
): RiskFinding[] {
  const named = judgeFile(use, path, folder, place).map((finding) =>
    routineIfBuildOutput && finding.code === "deletes-output" ? { ...finding, ...ROUTINE } : finding,
  );
  const below = named.flatMap(({ grade, subject }) =>
    grade === "read" && subject && (use === "read" || use === "search") ? judgeSearch(subject.name, reach, place) : [],
  );
  return [...(own ? named.map(needsOwnRule) : named), ...below];
}

function wasWritten(file: string, { line }: LineWalk): boolean {
  return line.written.some((each) =>
    each.includes("**")
      ? isWithin(file, baseOf(each)) && wildcardMatch(`*${each.slice(each.lastIndexOf("/"))}`, file)
      : isWithin(file, each),
  );
}
