// Reads a justfile without running anything.
import path from "node:path";
import { kindOf, nearestFile, realPathFrom, textOf } from "../disk.js";
import { hasShellShebang, type TaskBodies, UNKNOWN_VALUE } from "./task-bodies.js";

interface Recipe {
  parameters: { name: string; variadic: boolean; fallback: string | undefined }[];
  /** Each is a recipe's name, and then the expressions for its arguments. */
  dependencies: string[][];
  attributes: string;
  lines: string[];
}

interface Justfile {
  /** A name has several where each is for another system. */
  recipes: Map<string, Recipe[]>;
  aliases: Map<string, string>;
  variables: Map<string, string>;
  settings: Map<string, string>;
}

const NAMES = ["justfile", "Justfile", ".justfile", "JUSTFILE"];
const MAX_FILES = 20;
const MAX_RUNS = 300;
const MAX_LINE_CHARS = 5000;
/** A string, a command in backticks, a name, or any other character. */
const TOKEN = /"(?:[^"\\]|\\.)*"|'[^']*'|`[^`]*`|[\w-]+(?:::[\w-]+)*|\S/g;

/** The recipes that `just WORDS` runs, with all that they depend on. */
export function justRecipes(from: string, words: readonly string[], named?: string): TaskBodies {
  const file = named ? realPathFrom(from, named) : nearestFile(from, NAMES);
  const found: TaskBodies = { bodies: [], files: NAMES.map((name) => path.join(from, name)), complete: true };
  if (!file || !kindOf(file)) return found;
  const justfile: Justfile = { recipes: new Map(), aliases: new Map(), variables: new Map(), settings: new Map() };
  read(file, justfile, found);
  const { recipes, aliases, variables, settings } = justfile;
  const evaluate = evaluator(variables, path.dirname(file));
  const top = path.resolve(path.dirname(file), evaluate(settings.get("working-directory") ?? "''"));
  const backticks = (text: string): void => {
    for (const [, script = ""] of text.matchAll(/`+([^`]+)`+/g))
      found.bodies.push({ label: "the justfile", folder: top, script });
  };
  for (const expression of variables.values()) backticks(expression);
  if (!/\b(?:ba|z|da)?sh\b/.test(settings.get("shell") ?? "sh")) found.complete = false;

  const done = new Set<string>();
  const run = (given: string, args: readonly string[]): void => {
    const name = aliases.get(given) ?? given;
    const key = [name, ...args].join("\0");
    if (done.has(key)) return;
    if (!recipes.has(name) || done.add(key).size > MAX_RUNS) found.complete = false;
    else for (const recipe of recipes.get(name) ?? []) runRecipe(name, recipe, args);
  };
  const runRecipe = (
    name: string,
    { parameters, dependencies, attributes, lines }: Recipe,
    args: readonly string[],
  ) => {
    const locals = new Map<string, string>();
    for (const [at, { name: key, variadic, fallback = "''" }] of parameters.entries()) {
      backticks(fallback);
      locals.set(
        key,
        at < args.length ? args.slice(at, variadic ? undefined : at + 1).join(" ") : evaluate(fallback, locals),
      );
    }
    for (const [needed = "", ...given] of dependencies) {
      backticks(given.join(" "));
      run(
        needed,
        given.map((each) => evaluate(each, locals)),
      );
    }
    const text = lines.join("\n").replace(/\{\{(.{0,500}?)\}\}/g, (_, expression: string) => {
      backticks(expression);
      return evaluate(expression, locals);
    });
    const moved = /working-directory\s*[(:]\s*["']([^"']*)/.exec(attributes)?.[1];
    const folder = attributes.includes("no-cd") ? from : path.resolve(top, moved ?? "");
    const whole = text.startsWith("#!") || /\bscript\b/.test(attributes);
    if (whole && !hasShellShebang(text)) found.complete = false;
    else {
      const scripts = whole ? [text] : text.split(/(?<!\\)\n/).map((line) => line.replace(/^[@-]+/, ""));
      found.bodies.push(...scripts.filter(Boolean).map((script) => ({ label: `the recipe ${name}`, folder, script })));
    }
  };

  const marked = [...recipes].find(([, all]) => all.some(({ attributes }) => /[[, ]default[\],]/.test(attributes)));
  const pending = words.length > 0 ? [...words] : [marked?.[0] ?? [...recipes.keys()][0] ?? ""];
  for (let name = pending.shift(); name !== undefined; name = pending.shift()) {
    const parameters = recipes.get(aliases.get(name) ?? name)?.[0]?.parameters ?? [];
    run(name, pending.splice(0, parameters.at(-1)?.variadic ? pending.length : parameters.length));
  }
  return found;
}

function read(file: string, justfile: Justfile, found: TaskBodies): void {
  const text = found.files.push(file) > NAMES.length + MAX_FILES ? undefined : textOf(file);
  if (text === undefined) found.complete = false;
  let recipe: Recipe | undefined;
  let variable: string | undefined;
  let attributes = "";
  for (const line of text?.split("\n") ?? []) {
    if (line.length > MAX_LINE_CHARS) found.complete = false;
    else if (/^(?:\s|$)/.test(line) && recipe) recipe.lines.push(...(line.trim() ? [line.trim()] : []));
    else if (/^[\s)}`'"]/.test(line) && variable)
      justfile.variables.set(variable, `${justfile.variables.get(variable)}\n${line}`);
    else if (line.startsWith("[")) attributes += line;
    else if (!/^\s*(?:#|$)/.test(line)) {
      [recipe, variable] = [undefined, undefined];
      const [, keyword, key, value = ""] = /^(?:(set|alias|export) +)?([\w-]+) *:= *(.*)/.exec(line) ?? [];
      const [, imported] = /^import\?? +["']([^"']+)/.exec(line) ?? [];
      if (imported) {
        const other = realPathFrom(path.dirname(file), imported);
        if (kindOf(other)) read(other, justfile, found);
      } else if (key && keyword === "set") justfile.settings.set(key, value);
      else if (key && keyword === "alias") justfile.aliases.set(key, value.split(/\s/)[0] ?? "");
      else if (key) {
        variable = key;
        justfile.variables.set(key, value);
      } else if (!/^(?:set|mod\??|unexport) [^:]*$/.test(line)) {
        const [name = "", ...tokens] = line.replace(/^@/, "").match(TOKEN) ?? [];
        if (!tokens.includes(":") || line.endsWith("\\")) found.complete = false;
        recipe = { ...signature(tokens), attributes, lines: [] };
        justfile.recipes.set(name, [...(justfile.recipes.get(name) ?? []).slice(-8), recipe]);
      }
      attributes = "";
    }
  }
}

function signature(all: readonly string[]): Pick<Recipe, "parameters" | "dependencies"> {
  const tokens = all.includes("#") ? all.slice(0, all.indexOf("#")) : all;
  const head = tokens.slice(0, tokens.indexOf(":"));
  const parameters = head.flatMap((name, at) => {
    if (!/^[\w-]+$/.test(name) || head[at - 1] === "=") return [];
    const variadic = /[*+]\$?$/.test(head.slice(Math.max(at - 2, 0), at).join(""));
    return { name, variadic, fallback: head[at + 1] === "=" ? head[at + 2] : undefined };
  });
  const dependencies: string[][] = [];
  let open = 0;
  for (const token of tokens.slice(tokens.indexOf(":") + 1)) {
    if (token === ")") open--;
    else if (open > 0) dependencies.at(-1)?.push(token);
    else if (token !== "&") dependencies.push(token === "(" ? [] : [token]);
    if (token === "(") open++;
  }
  return { parameters, dependencies };
}

/** Strings and names, joined by `+` or `/`. Anything else has a value that is not known. */
function evaluator(variables: ReadonlyMap<string, string>, folder: string) {
  const known = new Map<string, string>();
  const variable = (name: string): string => {
    const expression = variables.get(name);
    if (expression !== undefined && !known.has(name) && known.size < 500) {
      known.set(name, UNKNOWN_VALUE);
      known.set(name, evaluate(expression));
    }
    return known.get(name) ?? UNKNOWN_VALUE;
  };
  const evaluate = (expression: string, locals?: ReadonlyMap<string, string>): string => {
    const plain = expression
      .replaceAll("justfile_directory()", () => `'${folder}'`)
      .replaceAll("just_executable()", "'just'");
    let value = "";
    for (const token of plain.match(TOKEN) ?? []) {
      if (token === "#") break;
      if (/^(?:"[^\\]*"|'.*')$/s.test(token)) value += token.slice(1, -1);
      else if (/^`.+`$/s.test(token)) value += `$(${token.slice(1, -1)})`;
      else if (token === "/") value += token;
      else if (/^[\w-]+$/.test(token)) value += locals?.get(token) ?? variable(token);
      else if (token !== "+") return UNKNOWN_VALUE;
      if (value.length > MAX_LINE_CHARS) return UNKNOWN_VALUE;
    }
    return value;
  };
  return evaluate;
}
