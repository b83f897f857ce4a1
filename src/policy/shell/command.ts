import type { Assignment, Command, Redirection, Word } from "unbash";
import { needsOwnRule, unknown } from "../finding.js";
import { isKnownProgram } from "../programs/index.js";
import { type ProgramEffect, type ProgramInput, uses } from "../programs/program.js";
import { runProgram, stepFor } from "./effects.js";
import { openValue } from "./open-value.js";
import { type LineWalk, type ShellScope, withArguments, withVariable } from "./scope.js";
import { judgeAssignment } from "./variables.js";
import { expandWord, valueOfWord } from "./words.js";

const EMPTIES = needsOwnRule(unknown("empties a file"));

/** Judges one simple command. The scope that it returns has the command's output as its `input`. */
export function judgeCommand(node: Command, scope: ShellScope, walk: LineWalk): ShellScope {
  const assigned = (each: Assignment): string =>
    each.value.type === "Word" && !each.append ? valueOfWord(each.value, scope, walk.place) : openValue(each.text);
  const settings = node.prefix.flatMap((each): [string, string][] =>
    each.type === "Assignment" ? [[each.name, assigned(each)]] : [],
  );
  const words = [...(node.name ? [node.name] : []), ...node.args];
  const argv = words.flatMap((word) =>
    word.type === "Word" ? expandWord(word, scope, walk.place) : `${word.name}=${assigned(word)}`,
  );
  const prefix = settings.map((pair) => pair.join("="));
  const plainWords = words.filter((word) => word.type === "Word");
  const input = judgeRedirections(node.redirects, argv.join(" "), scope, walk, plainWords);
  const effects = settings.flatMap(([name, value]) => judgeAssignment(name, value, argv.length > 0));
  const [program, ...args] = argv;
  if (program === undefined) {
    stepFor([], prefix, effects, scope, walk);
    return settings.reduce((now, [name, value]) => withVariable(now, name, value), scope);
  }
  if (effects.length > 0) stepFor([], [], effects, scope, walk);
  const afterFunction = walk.body?.functions.get(program)?.(withArguments({ ...scope, input }, args));
  // A definition may have been skipped, so a program of the same name is judged as well.
  if (afterFunction && !isKnownProgram(program))
    return withVariable({ ...afterFunction, input: {} }, "@", scope.variables.get("@") ?? "");
  const spellings = [[...prefix, ...argv].join(" "), words.map(({ text }) => text).join(" ")];
  return { ...runProgram(argv, { commands: [], spellings }, { ...scope, input, settings }, walk), settings: undefined };
}

/** Judges the files that a command's redirections use, and gives what arrives on its standard input. */
export function judgeRedirections(
  all: readonly Redirection[],
  command: string,
  scope: ShellScope,
  walk: LineWalk,
  words: readonly Word[] = [],
): ProgramInput | undefined {
  let { input } = scope;
  for (const each of all) {
    if (each.type === "HereDoc") input = { text: valueOfWord(each.body, scope, walk.place) };
    else if (each.type === "HereString") input = { text: each.target && valueOfWord(each.target, scope, walk.place) };
    else if (each.target && !(each.operator.endsWith("&") && /^(?:\d+-?|-)$/.test(each.target.text))) {
      const files = [...expandWord(each.target, scope, walk.place), ...targetsInZsh(each.target, words, scope, walk)];
      const truncates = /^(?:&?>|>\|)$/.test(each.operator) && !each.descriptor;
      const use =
        each.operator === "<" ? "read" : truncates && /^(?::|true|cat \/dev\/null|)$/.test(command) ? "wipe" : "write";
      if (use === "read") input = {};
      const effects = uses(use, files).map((effect): ProgramEffect => ({ ...effect, needsOwnRule: true }));
      const blanks =
        truncates && /^(?:echo(?: -n)?|printf) ?$/.test(command) && files.some((file) => !file.startsWith("/dev/"));
      stepFor([], [], blanks ? [...effects, EMPTIES] : effects, scope, walk);
    }
  }
  return input;
}

/** Bash reads `>! FILE` as a write to a file named `!`, and zsh as a write to FILE. */
function targetsInZsh(target: Word, words: readonly Word[], scope: ShellScope, { place }: LineWalk): string[] {
  if (!target.text.startsWith("!")) return [];
  if (target.text !== "!")
    return expandWord(target, scope, place).map((file) => file.slice(1).replace(/^~/, () => place.home));
  const next = words.find(({ pos }) => pos >= target.end);
  return next ? expandWord(next, scope, place) : [openValue("!")];
}
