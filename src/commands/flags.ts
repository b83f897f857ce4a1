import { catalog } from "../catalog.js";
import { itemsOf, type JsonSchema, typesOf } from "../core/input-schema.js";
import type { ToolSummary } from "../core/tool-summary.js";
import { errorMessage, WatchmateError } from "../text/errors.js";
import { shellQuote } from "../text/format.js";
import { SHORT_FORMS } from "./short-forms.js";

export function summaryOf(toolName: string): ToolSummary {
  const tool = catalog.find(({ name }) => name === toolName);
  if (!tool) throw new Error(`There is no tool ${toolName}`);
  return tool;
}

export function flagOf(argument: string): string {
  return `--${argument.replaceAll("_", "-")}`;
}

/** The command line that makes a tool call. */
export function suggestCommand(toolName: string, args: Record<string, unknown> = {}): string {
  const short = SHORT_FORMS[toolName]?.(args);
  if (short) return ["watchmate", ...short.map(shellQuote)].join(" ");
  const { name, positional = [] } = summaryOf(toolName).command;
  const spell = (value: unknown): string => shellQuote(typeof value === "string" ? value : JSON.stringify(value));
  const subjects = positional.flatMap((key) => [args[key] ?? []].flat().map(spell));
  const flags = Object.entries(args).flatMap(([key, value]) => {
    if (value === undefined || positional.includes(key)) return [];
    if (typeof value === "boolean") return value ? flagOf(key) : flagOf(`no_${key}`);
    return [value].flat().map((item) => `${flagOf(key)} ${spell(item)}`);
  });
  return ["watchmate", name, ...subjects, ...flags].join(" ");
}

/** Advice that was written for an agent, with the command in place of each tool that it names. */
export function inCommands(advice: string): string {
  return advice.replace(/(?<![\w/.-])[a-z]+(?:_[a-z]+)+(?![\w/-]|\.\w)/g, (word) => {
    const tool = catalog.find(({ name }) => name === word);
    return tool ? `\`watchmate ${tool.command.name}\`` : word;
  });
}

/**
 * The value of an argument from the words given for it. A list takes repeated flags, or JSON; a list of fixed choices
 * or numbers also takes commas. A word that does not fit its type is passed on, for the runner to report.
 */
export function argumentValue(words: readonly string[], schema: JsonSchema, argument: string): unknown {
  const list = [schema, ...(schema.anyOf ?? [])].find((choice) => choice.type === "array");
  const items = list && itemsOf(list);
  if (!items || (list !== schema && words.length === 1)) return scalarOf(words.at(-1) ?? "", schema, argument);
  const takesCommas =
    items.enum !== undefined || !typesOf(items).some((type) => type === "string" || type === "object");
  return words.flatMap((word) => {
    if (/^\s*\[\s*["{\d[\]]/.test(word)) return parseJsonWord(word, flagOf(argument));
    return (takesCommas ? word.split(",") : [word]).map((part) => scalarOf(part, items, argument));
  });
}

function scalarOf(word: string, schema: JsonSchema, argument: string): unknown {
  const types = typesOf(schema);
  if (types.includes("object") && word.trimStart().startsWith("{")) return parseJsonWord(word, flagOf(argument));
  const numeric = types.includes("number") || types.includes("integer");
  return numeric && word.trim() !== "" && Number.isFinite(Number(word)) ? Number(word) : word;
}

/** `what` names the word in the error, such as `--questions`. */
export function parseJsonWord(word: string, what: string): unknown {
  try {
    return JSON.parse(word);
  } catch (error) {
    throw new WatchmateError("usage", `${what} is not JSON: ${errorMessage(error)}.`, "Put the JSON in single quotes.");
  }
}
