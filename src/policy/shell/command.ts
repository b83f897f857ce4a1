import type { Assignment, Command, Redirection } from "unbash";
import { inProject, judgeFile } from "../files/judge.js";
import { apart, type Finding, high, type Step, unknown } from "../finding.js";
import { type Deed, uses } from "../programs/deed.js";
import { deedsOf, plainName } from "../programs/index.js";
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
  const deeds = settings.flatMap(({ name, value }) => judgeAssignment(name, value, argv.length > 0));
  if (argv.length === 0) {
    stepFor([], prefix, deeds, scope, walk);
    return settings.reduce((now, { name, value }) => withVariable(now, name, value), scope);
  }
  if (deeds.length > 0) stepFor([], [], deeds, scope, walk);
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
      const deeds = uses(use, files).map((deed): Deed => ({ ...deed, apart: true }));
      stepFor([], [], deeds, scope, walk);
    }
  }
  return input;
}

function run(argv: readonly string[], outer: Pick<Step, "commands" | "spellings">, scope: Scope, walk: Walk): Scope {
  const [program = "", ...args] = argv;
  const commands = [argv.join(" "), ...outer.commands];
  const spellings = [[plainName(program), ...args].join(" "), ...outer.spellings];
  const exists = (name: string): boolean => scope.folders.some((folder) => walk.place.namesIn(folder).includes(name));
  const context = [...outer.spellings, ...[...scope.variables].map((pair) => pair.join("="))].join(" ");
  const deeds =
    commands.length > MAX_WRAPPERS
      ? [apart(high("has too many wrappers to be judged"))]
      : deedsOf(program, { args, input: scope.input, branch: scope.branch, context, exists });
  return stepFor(commands, spellings, deeds, scope, walk);
}

/** Turns what a program does into a step, and follows it into the commands that it runs. */
export function stepFor(
  commands: readonly string[],
  given: readonly string[],
  deeds: readonly Deed[],
  scope: Scope,
  walk: Walk,
): Scope {
  const { place } = walk;
  const spellings = [...given, ...deeds.flatMap((deed) => ("spelling" in deed ? deed.spelling : []))];
  const findings: Finding[] = [];
  let [here, after]: [Scope, Scope] = [scope, { ...scope, input: undefined }];
  let wraps = false;
  for (const deed of deeds) {
    walk.budget.left -= here.folders.length;
    if (walk.budget.left < 0) break;
    if ("grade" in deed) {
      // An agent that was started in the home folder has no project, but works there all the same.
      const isOwn = (folder: string): boolean =>
        inProject(folder, place) !== undefined || (folder === place.cwd && folder === place.home);
      const strays = deed.grade === "routine" && !here.folders.every(isOwn);
      findings.push(strays ? ELSEWHERE : deed);
    } else if ("use" in deed) {
      const found = here.folders.flatMap((folder) => judgeFile(deed.use, deed.path, folder, place));
      findings.push(...(deed.apart ? found.map(apart) : found));
    } else if ("folder" in deed) {
      const reach = (from: string): string =>
        place.realPath(deed.folder.startsWith("/") ? deed.folder : `${from}/${deed.folder}`);
      here = { ...here, folders: here.folders.map(reach) };
      if (deed.stays) after = { ...after, folders: here.folders };
    } else if ("run" in deed) {
      wraps = true;
      const inner = run(deed.run, { commands, spellings }, here, walk);
      after = deed.sameShell ? inner : { ...after, input: inner.input };
    } else if ("script" in deed) {
      walk.script(deed.script, { ...here, variables: new Map(), input: undefined });
    } else if ("variable" in deed) after = withVariable(after, deed.variable, deed.value);
    else if ("output" in deed) after = { ...after, input: deed.output };
    else if ("branch" in deed) after = { ...after, branch: deed.branch };
  }
  // A wrapper that does nothing of its own lives on in the command that it runs.
  if (findings.length > 0 || !wraps) {
    const texts = { commands: commands.map(withoutMarks), spellings: spellings.map(withoutMarks) };
    walk.steps.push({ ...texts, folders: here.folders, findings });
  }
  return after;
}
