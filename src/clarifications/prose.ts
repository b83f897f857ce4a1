// Plain YAML cuts `see #17` at the hash and rejects `use this: that`. A person who writes either means it as text.
import { parseJson } from "../text/json.js";

/** These hold an id, a flag or a list, so YAML's own rules apply to them. Every other key holds prose. */
const NOT_PROSE = new Set([
  "agent_id",
  "answerer",
  "expires_at",
  "format_version",
  "options",
  "pane",
  "parent",
  "question_id",
  "questions",
  "request_id",
  "responses",
  "resume_signal",
  "session",
  "status",
  "timestamp",
  "type",
  "work_continues",
]);
/** A line that starts with one of these is a key in the wrong place, and not more of the text above it. */
const MISPLACED =
  /^\s*(?:- +)?(?:resume[_ -]?signal|question_id|answer|text|context|reasoning|options|type|current_assumption):(?: |$)/;
const KEYED = /^( *(?:- +)?)([\p{L}\p{N}_][^:#]{0,80}):(?:[ \t\u00a0][ \t]*(.*))?$/su;
const ITEM = /^( *)- +(.*)$/s;
const BLOCK_HEADER = /^[|>][\d+-]{0,2}(?:[ \t]+#.*|[ \t]*)$/s;
const QUOTED = /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'(?!'))(.*)$/s;
/** A program that wraps text breaks a line only where the next word would pass this column. */
const WRAP_COLUMN = 78;

interface Value {
  /** What stands before the value on its line. */
  lead: string;
  first: string;
  /** The lines that are indented by more than this belong to it. */
  indent: number;
  key?: string;
}

/** Puts each unquoted text into quotes. Every line keeps its number, so that an error names the right one. */
export function quoteProse(lines: readonly string[]): string[] {
  if (lines.find((line) => line.trim())?.startsWith("{")) return [...lines];
  const result = [...lines];
  let inOptions = false;
  for (let at = 0; at < lines.length; at++) {
    const value = valueOn(lines[at] ?? "", inOptions);
    if (!value) continue;
    const { lead, first, key } = value;
    // Text that was copied from a web page may have a no-break space after its key.
    result[at] = lead + first;
    if (key) inOptions = key === "options";
    const isProse = !NOT_PROSE.has(key ?? "") && !/^(?:true|false) +#/.test(key?.startsWith("parallel") ? first : "");
    if (!isProse && !/^["'|>[{]/.test(first)) continue;
    const more = linesOf(value, lines, at);
    if (/^(?:# .*)?$/s.test(first) && opensStructure(more)) continue;
    if (isProse && !isYaml(value, more) && !more.some((line) => MISPLACED.test(line))) {
      result.fill("", at, at + 1 + more.length);
      result[at] = `${lead}${JSON.stringify(textOf(value, more))}`;
    }
    at += more.length;
  }
  return result;
}

function valueOn(line: string, inOptions: boolean): Value | undefined {
  const [, spaces, item = ""] = ITEM.exec(line) ?? [];
  const [, before = "", key, first = ""] = KEYED.exec(line) ?? [];
  const isOption = inOptions && !NOT_PROSE.has(key ?? "") && !MISPLACED.test(line);
  if (spaces !== undefined && (key === undefined || isOption))
    return { lead: line.slice(0, line.length - item.length), first: item, indent: spaces.length };
  return key === undefined ? undefined : { lead: `${before}${key}: `, first, indent: before.length, key };
}

/** The further lines of a value. One that starts with a number such as `#17` is no comment, however it is indented. */
function linesOf({ indent }: Value, lines: readonly string[], at: number): string[] {
  let end = at + 1;
  for (let next = end; next < lines.length; next++) {
    const line = lines[next] ?? "";
    const column = line.search(/[^ \t]/);
    if (column > indent || /^\s*#\d/.test(line)) end = next + 1;
    else if (column >= 0) break;
  }
  return lines.slice(at + 1, end);
}

function opensStructure(more: readonly string[]): boolean {
  const next = more.find((line) => !/^\s*(?:# .*)?$/s.test(line));
  return next === undefined || /^\s*(?:- |[[{"'|>]|\w+:(?: |$))/.test(next);
}

/** Whether the writer used YAML's own syntax: a block, quotes around the whole, JSON, or a list's item in braces. */
function isYaml({ first, key }: Value, more: readonly string[]): boolean {
  if (BLOCK_HEADER.test(first)) return true;
  const whole = [first, ...more].join("\n");
  if (/^[[{]/.test(first)) return (!key && first.startsWith("{")) || parseJson(whole) !== undefined;
  return /^["']/.test(first) && /^(?:\s+# [^\n]*)*\s*$/.test(QUOTED.exec(whole)?.[1] ?? "");
}

function textOf({ lead, first }: Value, more: readonly string[]): string {
  const rows = [`${lead}${first}`, ...more];
  const wraps = (row: string, next: string): boolean =>
    next !== "" && row.length + 1 + (next.split(" ", 1)[0] ?? "").length > WRAP_COLUMN;
  // Two spaces, a hash and a space are how a real comment is written.
  const parts = [first.replace(/^# .*/s, ""), ...more].map((line) =>
    (line.replace(/^[ \t]+/, "").split("  # ", 1)[0] ?? "").replace(/(?<![ \t])[ \t]+$/, ""),
  );
  const joined = parts.map((part, at) => (at === 0 ? "" : wraps(rows[at - 1] ?? "", part) ? " " : "\n") + part);
  return joined.join("").replace(/^[\n ]+/, "");
}
