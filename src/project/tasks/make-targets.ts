import path from "node:path";
import { kindOf, realPathFrom, textOf } from "../disk.js";
import { isPattern, pathsMatching } from "../tree.js";
import { expandMake, type MakeExpansion, stemOf } from "./make-values.js";
import { type Makefile, type MakeRule, parseMakefile } from "./makefile.js";
import type { TaskBodies } from "./task-bodies.js";

export interface MakeRequest {
  /** None is the default target. */
  targets: readonly string[];
  /** The makefiles that `-f` names. */
  files: readonly string[];
  /** The variables on the command line. */
  settings: ReadonlyMap<string, string>;
}

const NAMES = ["GNUmakefile", "makefile", "Makefile"];
const BUILT_IN = { MAKE: "make", CC: "cc", CXX: "c++", AR: "ar", RM: "rm -f", MAKEFLAGS: "", SHELL: "/bin/sh" };
const MAX_FILES = 50;
const MAX_WORK = 200_000;

/** The recipes of the targets and of all their prerequisites, whether or not these are up to date. */
export function makeTargets(folder: string, request: MakeRequest): TaskBodies {
  const usual = NAMES.map((name) => path.join(folder, name));
  const given = request.files.length > 0 ? request.files : usual.filter(kindOf).slice(0, 1);
  const found: TaskBodies = { bodies: [], files: request.files.length > 0 ? [] : usual, complete: true };
  const budget = { left: MAX_WORK };
  // Round N takes the Nth value of each variable that has several.
  for (let [round, rounds] = [0, 1]; round < rounds && given.length > 0; round++) {
    const makefile: Makefile = { rules: [], variables: new Map() };
    const defaults = new Map(Object.entries({ ...BUILT_IN, CURDIR: folder, MAKEFILE_LIST: given.join(" ") }));
    const context: MakeExpansion = {
      budget,
      valueOf(name) {
        const values = makefile.variables.get(name) ?? [];
        rounds = Math.max(rounds, values.length);
        return request.settings.get(name) ?? values[round] ?? values.at(-1) ?? defaults.get(name);
      },
      runs: (script) => found.bodies.push({ label: "the makefile", folder, script }),
      givesUp() {
        found.complete = false;
      },
    };
    const read: string[] = [];
    const include = (name: string): void => {
      const file = realPathFrom(folder, name);
      if (name.includes("$") || read.push(name) > MAX_FILES) {
        context.givesUp();
        return;
      }
      found.files.push(file);
      for (const each of isPattern(name) ? (pathsMatching(file) ?? []) : [file].filter(kindOf)) {
        const text = textOf(each);
        budget.left -= (text?.length ?? 0) / 10;
        if (text === undefined || budget.left < 0) context.givesUp();
        else parseMakefile(text, makefile, context, include);
      }
    };
    for (const name of given) include(path.isAbsolute(name) ? path.relative(folder, name) : name);
    const shell = expandMake("$(SHELL)", context);
    if (!/\b(?:ba|z|da)?sh\b/.test(shell) || makefile.variables.has(".RECIPEPREFIX")) context.givesUp();
    const goals = request.targets.length > 0 ? request.targets : defaultTargets(makefile, context);
    // make first brings the makefiles themselves up to date.
    const remade = read.filter((name) => makefile.rules.some(({ targets }) => targets.includes(name)));
    found.bodies.push(...recipesFor([...remade, ...goals], makefile, context).map((body) => ({ ...body, folder })));
  }
  return { ...found, bodies: [...new Map(found.bodies.map((body) => [body.script, body])).values()] };
}

function defaultTargets({ rules, variables }: Makefile, context: MakeExpansion): string[] {
  if (variables.has(".DEFAULT_GOAL")) return [expandMake("$(.DEFAULT_GOAL)", context).trim()];
  return rules
    .flatMap(({ targets }) => targets)
    .filter((name) => !/^\.[^/]*$|%/.test(name))
    .slice(0, 1);
}

function recipesFor(goals: readonly string[], { rules }: Makefile, context: MakeExpansion) {
  const oneShell = rules.some(({ targets }) => targets.includes(".ONESHELL"));
  const names = rules.reduce((sum, { targets, prerequisites }) => sum + targets.length + prerequisites.length / 10, 0);
  const bodies: { label: string; script: string }[] = [];
  const wanted = new Set(goals.map((goal) => goal.replace(/^\.\//, "")));
  // A pattern rule is tried on what another one needs only once more, or `%: %.in` would never end.
  const guesses = new Map<string, number>();
  for (const target of wanted) {
    context.budget.left -= 1 + names / 20;
    if (target.includes("$") || context.budget.left < 0) {
      context.givesUp();
      continue;
    }
    const guessed = guesses.get(target) ?? 0;
    for (const { rule, stem } of rulesFor(target, rules, guessed < 2)) {
      const needs = rule.prerequisites.map((name) => name.replace("%", () => stem ?? "*"));
      context.budget.left -= needs.length / 5;
      for (const name of needs) {
        if (stem !== undefined && !wanted.has(name)) guesses.set(name, guessed + 1);
        wanted.add(name);
      }
      const all = needs.join(" ");
      const automatic = { "@": target, "@D": path.dirname(target), "@F": path.basename(target), "*": stem ?? "" };
      const own = new Map(Object.entries({ ...automatic, "<": needs[0] ?? "", "^": all, "+": all, "?": all }));
      const scoped = { ...context, valueOf: (name: string) => own.get(name) ?? context.valueOf(name) };
      const lines = rule.recipe
        .flatMap((line) => expandMake(line, scoped).split(/(?<!\\)\n/))
        .map((line) => line.replace(/^[\s@+-]+/, ""))
        .filter(Boolean);
      const scripts = oneShell && lines.length > 0 ? [lines.join("\n")] : lines;
      bodies.push(...scripts.map((script) => ({ label: `the make target ${target}`, script })));
    }
  }
  return bodies;
}

function rulesFor(
  target: string,
  rules: readonly MakeRule[],
  withPatterns: boolean,
): { rule: MakeRule; stem?: string }[] {
  const named = rules.filter(({ targets }) => targets.includes(target)).map((rule) => ({ rule }));
  const isPhony = rules.some((rule) => rule.targets.includes(".PHONY") && rule.prerequisites.includes(target));
  if (!withPatterns || (isPhony && named.length > 0) || named.some(({ rule }) => rule.recipe.length > 0)) return named;
  const fitting = rules.flatMap((rule) =>
    rule.targets.flatMap((name) => {
      // `.c.o` is the old way to write `%.o`, and `.DEFAULT` makes whatever has no rule.
      const pattern = name === ".DEFAULT" ? "%" : name.replace(/^\.[a-z]+(?=\.[a-z]+$)/, "%");
      const stem = pattern.includes("%") ? stemOf(pattern, target) : undefined;
      return stem === undefined ? [] : { rule, stem };
    }),
  );
  return [...named, ...fitting];
}
