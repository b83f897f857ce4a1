// Expands make's variables and functions into shell code.
import { wordsIn } from "../../text/word-set.js";
import { UNKNOWN_VALUE } from "./task-bodies.js";

const MAX_DEPTH = 20;
const MAX_VALUE_CHARS = 50_000;

export interface MakeExpansion {
  /** Undefined for a variable that only the environment could give. */
  valueOf(name: string): string | undefined;
  /** Takes each command that `$(shell …)` runs. */
  runs(command: string): void;
  /** Called when something is met whose effect cannot be worked out. */
  givesUp(): void;
  /** Counts down with each reference and each piece of text, so that no file takes long. */
  budget: { left: number };
}

export function expandMake(text: string, context: MakeExpansion, depth = 0): string {
  let result = "";
  context.budget.left -= 1 + text.length / 50;
  if (context.budget.left < 0) {
    context.givesUp();
    return UNKNOWN_VALUE;
  }
  for (let at = 0; at < text.length; ) {
    const dollar = text.indexOf("$", at);
    if (dollar < 0) return result + text.slice(at);
    result += text.slice(at, dollar);
    const next = text[dollar + 1] ?? "";
    const end = next === "(" || next === "{" ? closerOf(text, dollar + 1) : dollar + 1;
    if (end < 0 || depth > MAX_DEPTH || result.length > MAX_VALUE_CHARS || --context.budget.left < 0) {
      context.givesUp();
      return UNKNOWN_VALUE;
    }
    result += next === "$" ? "$" : reference(end > dollar + 1 ? text.slice(dollar + 2, end) : next, context, depth + 1);
    context.budget.left -= result.length / 500;
    at = end + 1;
  }
  return result;
}

/** Where one of these characters first stands outside any reference, or -1. */
export function indexOutsideReferences(text: string, characters: string): number {
  for (let at = 0; at < text.length; at++) {
    const character = text[at] ?? "";
    if (characters.includes(character)) return at;
    if (character === "(" || character === "{") at = closerOf(text, at);
    if (at < 0) break;
  }
  return -1;
}

/** What `%` stands for when a name fits a pattern. */
export function stemOf(pattern: string, name: string): string | undefined {
  const [head = "", tail] = pattern.split("%");
  if (tail === undefined) return pattern === name ? "" : undefined;
  const fits = name.length >= head.length + tail.length && name.startsWith(head) && name.endsWith(tail);
  return fits ? name.slice(head.length, name.length - tail.length) : undefined;
}

function closerOf(text: string, start: number): number {
  const [opener, closer] = text[start] === "(" ? "()" : "{}";
  for (let [at, open] = [start, 0]; at < text.length; at++) {
    if (text[at] === opener) open++;
    else if (text[at] === closer && --open === 0) return at;
  }
  return -1;
}

function reference(inner: string, context: MakeExpansion, depth: number): string {
  const [, name, rest = ""] = /^([a-z-]+)\s+(.*)$/s.exec(inner) ?? [];
  if (name) return call(name, rest, context, depth);
  const [, variable = "", from, to = ""] = /^([^:]*)(?::([^=]*)=(.*))?/s.exec(expandMake(inner, context, depth)) ?? [];
  const given = context.valueOf(variable);
  if (given === undefined) return /^[A-Za-z_]\w*$/.test(variable) ? `\${${variable}}` : UNKNOWN_VALUE;
  const value = expandMake(given, context, depth);
  if (from === undefined) return value;
  return from.includes("%") ? replaced(from, to, value) : replaced(`%${from}`, `%${to}`, value);
}

function call(name: string, rest: string, context: MakeExpansion, depth: number): string {
  const expand = (text = "", bound: Record<string, string> = {}): string => {
    const locals = new Map(Object.entries(bound).map(([key, value]) => [key, value.replaceAll("$", "$$$$")]));
    return expandMake(text, { ...context, valueOf: (key) => locals.get(key) ?? context.valueOf(key) }, depth);
  };
  if (name === "shell") {
    const command = expand(rest);
    context.runs(command);
    return `$(${command})`;
  }
  const given = argumentsIn(rest);
  if (name === "foreach") {
    const words = wordsIn(expand(given[1]));
    if (words.length * rest.length > MAX_VALUE_CHARS * 10) {
      context.givesUp();
      return UNKNOWN_VALUE;
    }
    return words.map((word) => expand(given.slice(2).join(), { [expand(given[0]).trim()]: word })).join(" ");
  }
  const args = given.map((arg) => expand(arg));
  const [first = "", second = "", third = ""] = args;
  const eachWord = (text: string, change: (word: string) => string): string =>
    text.includes("$") ? UNKNOWN_VALUE : wordsIn(text).map(change).join(" ");
  switch (name) {
    case "call":
      return expand(context.valueOf(first.trim()) ?? `$${UNKNOWN_VALUE}`, Object.fromEntries(args.entries()));
    case "if":
      return first.includes("$") ? UNKNOWN_VALUE : first.trim() ? second : third;
    case "strip":
    case "sort":
    case "wildcard":
    case "abspath":
    case "realpath":
      return first.trim();
    case "filter-out":
      if (first.length * second.length > MAX_VALUE_CHARS * 100) return UNKNOWN_VALUE;
      return eachWord(second, (word) => (wordsIn(first).some((each) => stemOf(each, word) !== undefined) ? "" : word));
    case "patsubst":
      return replaced(first.trim(), second.trim(), third);
    case "subst":
      return first && third.length * second.length < MAX_VALUE_CHARS ? third.split(first).join(second) : UNKNOWN_VALUE;
    case "addprefix":
      return eachWord(second, (word) => first.trim() + word);
    case "addsuffix":
      return eachWord(second, (word) => word + first.trim());
    case "info":
    case "warning":
    case "error":
      return "";
    case "eval":
    case "file":
    case "guile":
      context.givesUp();
      return "";
    default:
      return UNKNOWN_VALUE;
  }
}

function argumentsIn(text: string): string[] {
  const args: string[] = [];
  let rest = text;
  for (let comma = indexOutsideReferences(rest, ","); comma >= 0; comma = indexOutsideReferences(rest, ",")) {
    args.push(rest.slice(0, comma));
    rest = rest.slice(comma + 1);
  }
  return [...args, rest];
}

function replaced(from: string, to: string, text: string): string {
  if (text.includes("$") || text.length * to.length > MAX_VALUE_CHARS * 100) return UNKNOWN_VALUE;
  return wordsIn(text)
    .map((word) => {
      const stem = stemOf(from, word);
      return stem === undefined ? word : to.replace("%", () => stem);
    })
    .join(" ");
}
