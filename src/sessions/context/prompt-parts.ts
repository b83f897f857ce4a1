// Tells what a person typed in a prompt from what they pasted into it, by its layout alone.
import { LRUCache } from "lru-cache";
import { oneLine } from "../../text/format.js";

/** Of a longer prompt only the two ends are looked at: that is where people speak around what they paste. */
const END_LINES = 150;
/** A shorter line was not ended by wrapping. */
const WRAPPED_CHARS = 45;
export const LIST_MARK = /^(?:[-*+•]|\d{1,2}[.)]) /;
const HEADING = /^#{1,6} /;
const FENCE = /^(?:```|~~~)(?!.*```)/;

/** Lines of terminal output, stack traces, diffs, tables, data and code. */
const OUTPUT_FORMS = [
  /^[>$%|{}[\]<+│┃╭╰─━=~^✓✔✖×⎿❯➜└├]|^\/\/|^--- /,
  /^at \S+ ?\(|^\S+\.\w+:\d+:/,
  /^\d+ ?[│|:]|^\d{4}-\d\d-\d\d/,
  /^(?:\w*error|warn(?:ing)?|fatal)\b\S{0,20}:|^npm (?:err|warn)/i,
  /^"?[\w.-]{1,40}"?: ?(?:\S+|".*",?)$/,
  /[{};]$|\S {3,}\S.* {2,}\S/,
  // A shell's prompt has the symbols of a patched font, which nobody types.
  /\p{Co}/u,
];

export interface PromptParts {
  /** The paragraphs and list items before anything pasted, each on one line. */
  lead: string[];
  /** A last line that stands apart after something pasted. */
  closing: string | undefined;
  /** The first heading of a pasted document. */
  title: string | undefined;
  /** From the first to the last line of a program's output. */
  output: string[];
}

/** A hand-off looks at a prompt several times, and the next one at mostly the same prompts. */
const known = new LRUCache<string, PromptParts>({
  maxSize: 2_000_000,
  sizeCalculation: (_, text) => text.length + 200,
});

export function partsOf(prompt: string): PromptParts {
  const parts = known.get(prompt) ?? split(prompt);
  known.set(prompt, parts);
  return parts;
}

function split(prompt: string): PromptParts {
  const all = prompt.replace(/\[Image #\d+\] ?/g, "").split("\n");
  const lines = (all.length > 2 * END_LINES ? all.toSpliced(END_LINES, all.length - 2 * END_LINES) : all).map((line) =>
    line.trim(),
  );
  const pasteAt = lines.findIndex((line) => HEADING.test(line) || FENCE.test(line) || isOutput(line));
  if (pasteAt < 0) return { lead: unwrapped(lines), closing: undefined, title: undefined, output: [] };
  const title = lines.slice(pasteAt, pasteAt + 1).find((line) => HEADING.test(line));
  const last = lines.at(-1) ?? "";
  const closes = !title && lines.at(-2) === "" && /^\p{L}+[ ,]|^[^\0-\x7f]/u.test(last) && !isOutput(last);
  return {
    lead: unwrapped(lines.slice(0, pasteAt)),
    closing: closes ? last : undefined,
    title: title?.replace(HEADING, ""),
    output: title ? [] : lines.slice(pasteAt, lines.findLastIndex(isOutput) + 1).filter(Boolean),
  };
}

function isOutput(line: string): boolean {
  const start = line.slice(0, 300);
  if (!OUTPUT_FORMS.some((form) => form.test(start))) return false;
  // A sentence may well start with a path or end in a semicolon.
  const words = start.split(" ").filter((word) => /^[\p{L}'’]{2,}[,.?!:]*$/u.test(word)).length;
  return /^[>❯$[]/.test(start) || words < 8 || words * 10 < start.length;
}

/** Joins the lines of text that was wrapped by hand or by a terminal. */
function unwrapped(lines: readonly string[]): string[] {
  const paragraphs: string[] = [];
  for (const [at, line] of lines.entries()) {
    if (line === "") continue;
    const before = lines[at - 1] ?? "";
    const goesOn = Buffer.byteLength(before) >= WRAPPED_CHARS && !/[.!?:。！？]$/.test(before) && !LIST_MARK.test(line);
    paragraphs.push(oneLine(goesOn ? `${paragraphs.pop()} ${line}` : line));
  }
  return paragraphs;
}

export function sentencesOf(paragraph: string): string[] {
  return paragraph
    .replace(LIST_MARK, "")
    .split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|etc)\.) +|(?<=[。！？])/)
    .filter(Boolean);
}
