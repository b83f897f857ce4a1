import type { Assignment, Command, Redirection } from "unbash";
import { inProject, judgeFile } from "../files/judge.js";
import { type ActionStep, high, needsOwnRule, type RiskFinding, unknown } from "../finding.js";
import { effectsOf, plainName } from "../programs/index.js";
import { type ProgramEffect, uses } from "../programs/program.js";
import { openValue, withoutMarks } from "./open-value.js";
import { type Input, type Scope, type Walk, withVariable } from "./scope.js";
import { judgeAssignment } from "./variables.js";
import { expandWord, valueOfWord } from "./words.js";

const MAX_WRAPPERS = 12;
const ELSEWHERE = unknown("works outside the project");

/** Judges one simple command. The scope that it returns has the command's output as its `input`. */
export function judgeCommand(node: Command, scope: Scope, walk: Walk): Scope {
  const assigned = (each: Assignment): string =>
    each.value.type === "Word" && !each.append ? valueOfWord(each.value, scope, walk.place) : openValue(each.text);
  const settings = node.prefix.flatMap((each) =>
    each.type === "Assignment" ? { name: each.name, value: assigned(each) } : [],
  );
  const words = [...(node.name ? [node.name] : []), ...node.args];
  const argv = words.flatMap((word) =>
    word.type === "Word" ? expandWord(word, scope, walk.place) : `${word.name}=${assigned(word)}`,
  );
  const prefix = settings.map(({ name, value }) => `${name}=${value}`);
  const input = judgeRedirections(node.redirects, argv.join(" "), scope, walk);
  const effects = settings.flatMap(({ name, value }) => judgeAssignment(name, value, argv.length > 0));
  if (argv.length === 0) {
    stepFor([], prefix, effects, scope, walk);
    return settings.reduce((now, { name, value }) => withVariable(now, name, value), scope);
  }
  if (effects.length > 0) stepFor([], [], effects, scope, walk);
  const spellings = [[...prefix, ...argv].join(" "), words.map(({ text }) => text).join(" ")];
  return run(argv, { commands: [], spellings }, { ...scope, input }, walk);
}

/** Judges the files that a command's redirections use, and gives what arrives on its standard input. */
export function judgeRedirections(
  all: readonly Redirection[],
  command: string,
  scope: Scope,
  walk: Walk,
): Input | undefined {
  let { input } = scope;
  for (const each of all) {
    if (each.type === "HereDoc") input = { text: valueOfWord(each.body, scope, walk.place) };
    else if (each.type === "HereString") input = { text: each.target && valueOfWord(each.target, scope, walk.place) };
    else if (each.target && !(each.operator.endsWith("&") && /^(?:\d+-?|-)$/.test(each.target.text))) {
      const files = expandWord(each.target, scope, walk.place);
      const empties = each.operator === ">" && !each.descriptor && /^(?::|true|cat \/dev\/null|)$/.test(command);
      const use = each.operator === "<" ? "read" : empties ? "wipe" : "write";
      if (use === "read") input = {};
      const effects = uses(use, files).map((effect): ProgramEffect => ({ ...effect, needsOwnRule: true }));
      stepFor([], [], effects, scope, walk);
    }
  }
  return input;
}

function run(
  argv: readonly string[],
  outer: Pick<ActionStep, "commands" | "spellings">,
  scope: Scope,
  walk: Walk,
): Scope {
  const [program = "", ...args] = argv;
  const commands = [argv.join(" "), ...outer.commands];
  const spellings = [[plainName(program), ...args].join(" "), ...outer.spellings];
  const exists = (name: string): boolean => scope.folders.some((folder) => walk.place.namesIn(folder).includes(name));
  const context = [...outer.spellings, ...[...scope.variables].map((pair) => pair.join("="))].join(" ");
  const effects =
    commands.length > MAX_WRAPPERS
      ? [needsOwnRule(high("has too many wrappers to be judged", "unreadable"))]
      : effectsOf(program, { args, input: scope.input, branch: scope.branch, context, exists });
  return stepFor(commands, spellings, effects, scope, walk);
}

/** Turns what a program does into a step, and follows it into the commands that it runs. */
export function stepFor(
  commands: readonly string[],
  given: readonly string[],
  effects: readonly ProgramEffect[],
  scope: Scope,
  walk: Walk,
): Scope {
  const { place } = walk;
  const spellings = [...given, ...effects.flatMap((effect) => ("spelling" in effect ? effect.spelling : []))];
  const findings: RiskFinding[] = [];
  let [here, after]: [Scope, Scope] = [scope, { ...scope, input: undefined }];
  let wraps = false;
  for (const effect of effects) {
    walk.budget.left -= here.folders.length;
    if (walk.budget.left < 0) break;
    if ("grade" in effect) {
      // An agent that was started in the home folder has no project, but works there all the same.
      const isOwn = (folder: string): boolean =>
        inProject(folder, place) !== undefined || (folder === place.cwd && folder === place.home);
      const strays = effect.grade === "routine" && !here.folders.every(isOwn);
      findings.push(strays ? ELSEWHERE : effect);
    } else if ("use" in effect) {
      const found = here.folders.flatMap((folder) => judgeFile(effect.use, effect.path, folder, place));
      findings.push(...(effect.needsOwnRule ? found.map(needsOwnRule) : found));
    } else if ("folder" in effect) {
      const reach = (from: string): string =>
        place.realPath(effect.folder.startsWith("/") ? effect.folder : `${from}/${effect.folder}`);
      here = { ...here, folders: here.folders.map(reach) };
      if (effect.stays) after = { ...after, folders: here.folders };
    } else if ("run" in effect) {
      wraps = true;
      const inner = run(effect.run, { commands, spellings }, here, walk);
      after = effect.sameShell ? inner : { ...after, input: inner.input };
    } else if ("script" in effect) {
      walk.script(effect.script, { ...here, variables: new Map(), input: undefined });
    } else if ("variable" in effect) after = withVariable(after, effect.variable, effect.value);
    else if ("output" in effect) after = { ...after, input: effect.output };
    else if ("branch" in effect) after = { ...after, branch: effect.branch };
  }
  // A wrapper that does nothing of its own lives on in the command that it runs.
  if (findings.length > 0 || !wraps) {
    const texts = { commands: commands.map(withoutMarks), spellings: spellings.map(withoutMarks) };
    walk.steps.push({ ...texts, folders: here.folders, findings });
  }
  return after;
}
