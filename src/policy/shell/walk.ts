import { forEachChild, parse, type SyntaxNode } from "unbash";
import type { Workplace } from "../../project/place.js";
import { type ActionStep, high, needsOwnRule, type RiskFinding, unknown } from "../finding.js";
import { judgeCommand, judgeRedirections } from "./command.js";
import { stepFor } from "./effects.js";
import { evaluates } from "./evaluates.js";
import { openValue } from "./open-value.js";
import { argumentsIn, either, type LineWalk, type ShellScope, withVariable } from "./scope.js";
import { judgeAssignment } from "./variables.js";
import { expandWord } from "./words.js";

const MAX_LINE_CHARS = 100_000;
/** About how many commands and files a line may hold, and again all the scripts that it runs. */
const MAX_WORK = 3000;
const MAX_DEPTH = 60;
const UNPARSED = needsOwnRule(unknown("cannot be parsed as a shell command", "unreadable"));
/** It is high because padding a dangerous line must not make it milder. */
const TOO_LONG = needsOwnRule(high("is too long or too deeply nested to be judged", "unreadable"));
const COMPUTED = needsOwnRule(unknown("lets the shell evaluate a value, which can run code", "unreadable"));
const EMPTIES_INPUT = needsOwnRule(unknown("empties the file that it is to read"));
/** Characters that a terminal hides or that make it show other text. */
const HIDDEN = /[\0-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2066-\u2069]/;

/** Each command that a line would run, with what it does. */
export function stepsOfLine(line: string, place: Workplace, folders: readonly string[] = [place.cwd]): ActionStep[] {
  const budget = { left: MAX_WORK };
  const shared = { written: [], stashesTaken: 0, budgetForBodies: { left: MAX_WORK } };
  const walk: LineWalk = { place, steps: [], budget, depth: 0, line: shared, script };
  const scope = { folders, variables: new Map(), branch: place.branch };
  script(line, scope, walk);
  if (budget.left < 0) note(TOO_LONG, line, scope, walk);
  return walk.steps;
}

function script(source: string, scope: ShellScope, walk: LineWalk): void {
  walk.budget.left -= source.length > MAX_LINE_CHARS ? Number.POSITIVE_INFINITY : source.length / 200;
  if (walk.budget.left < 0) return;
  const tree = parse(source);
  if (tree.errors?.length || HIDDEN.test(source)) note(UNPARSED, source, scope, walk);
  visit(tree, scope, walk);
}

function note(finding: RiskFinding, text: string, { folders }: ShellScope, walk: LineWalk): void {
  walk.steps.push({ commands: [], spellings: text ? [text] : [], folders, findings: [finding] });
}

/** Returns the scope that follows the node if it succeeds. */
function visit(node: SyntaxNode, scope: ShellScope, walk: LineWalk): ShellScope {
  if (walk.depth > MAX_DEPTH) walk.budget.left = -1;
  if (walk.budget.left < 0) return scope;
  walk.budget.left -= 0.05;
  walk.depth++;
  const after = visitNode(node, scope, walk);
  walk.depth--;
  return after;
}

function visitNode(node: SyntaxNode, scope: ShellScope, walk: LineWalk): ShellScope {
  const children = (from: ShellScope): ShellScope => {
    let now = from;
    forEachChild(node, (child) => {
      now = either(now, visit(child, now, walk));
    });
    return now;
  };
  switch (node.type) {
    case "Command":
      children(scope);
      return watchingInput(scope, walk, () => judgeCommand(node, scope, walk));
    case "Function":
      if (!walk.body) break;
      walk.body.functions.set(node.name.value, (from) => visit(node.body, from, walk));
      return scope;
    case "Script":
    case "CompoundList":
      if (node.type === "Script" && node.errors?.length) note(UNPARSED, "", scope, walk);
      return node.commands.reduce((now, statement) => ({ ...visit(statement, now, walk), input: scope.input }), scope);
    case "Statement": {
      const after = visit(node.command, scope, walk);
      // A `cd` may fail, but a plain assignment cannot.
      const certain = node.command.type === "Command" && !node.background;
      return { ...either(scope, after), ...(certain && { variables: after.variables }) };
    }
    case "AndOr": {
      let [now, any] = [scope, scope];
      for (const [at, command] of node.commands.entries()) {
        const from = node.operators[at - 1] === "||" ? any : now;
        const after = { ...visit(command, from, walk), input: scope.input };
        any = either(any, after);
        now = node.operators[at - 1] === "||" ? any : after;
      }
      return any;
    }
    case "Pipeline":
      // zsh runs the last command of a pipeline in the shell itself.
      return watchingInput(scope, walk, () =>
        either(
          scope,
          node.commands.reduce((before, command, at) => {
            const input =
              at === 0 ? scope.input : node.commands[at - 1]?.type === "Command" ? (before.input ?? {}) : {};
            return visit(command, { ...scope, input }, walk);
          }, scope),
        ),
      );
    case "For": {
      const name = node.name.value;
      for (const word of node.wordlist ?? []) visit(word, scope, walk);
      const values = node.wordlist?.flatMap((word) => expandWord(word, scope, walk.place)) ??
        argumentsIn(scope) ?? [openValue("$@")];
      stepFor([], [], judgeAssignment(name, openValue(name), false), scope, walk);
      return (values.length > 0 ? values : [""]).reduce(
        (now, value) => repeat((from) => visit(node.body, withVariable(from, name, value), walk), now),
        withVariable(scope, name, openValue(`$${name}`)),
      );
    }
    case "While":
      return repeat(children, scope);
    case "Redirected":
      return children({ ...scope, input: judgeRedirections(node.redirects, node.command.type, scope, walk) });
    case "Subshell":
    case "CommandExpansion":
    case "ProcessSubstitution":
      if (node.type !== "Subshell" && !node.script) note(UNPARSED, node.text, scope, walk);
      children(node.type === "ProcessSubstitution" ? { ...scope, input: {} } : scope);
      return scope;
  }
  if (evaluates(node, scope)) note(COMPUTED, "", scope, walk);
  return children(scope);
}

/** The shell opens a redirection before any command of the pipeline reads, so `sort a > a` loses all of `a`. */
function watchingInput(scope: ShellScope, walk: LineWalk, judge: () => ShellScope): ShellScope {
  const first = walk.steps.length;
  const after = judge();
  const steps = walk.steps.slice(first).filter(({ within }) => !within);
  const read = new Set(
    steps.flatMap(({ findings }) => findings.flatMap(({ subject }) => (subject?.kind === "read" ? subject.name : []))),
  );
  const redirected = steps.flatMap(({ commands, findings }) => (commands.length === 0 ? findings : []));
  if (redirected.some(({ overwrites }) => overwrites && read.has(overwrites))) note(EMPTIES_INPUT, "", scope, walk);
  return after;
}

/** A loop's second round starts from what the first has changed, and a folder that keeps changing is not known. */
function repeat(round: (from: ShellScope) => ShellScope, scope: ShellScope): ShellScope {
  const once = either(scope, round(scope));
  const moved = once.folders.length > scope.folders.length;
  if (!moved && [...once.variables].every(([name, value]) => scope.variables.get(name) === value)) return once;
  const again = moved ? { ...once, folders: [...once.folders, `/${openValue("folder")}`] } : once;
  return either(again, round(again));
}
