import { LRUCache } from "lru-cache";
import { clip, oneLine } from "../../text/format.js";

export const MAX_QUOTE_CHARS = 400;
/** Of a longer message, the start and the end are read: that is where people speak around what they paste. */
const HEAD_CHARS = 16_000;
const TAIL_CHARS = 2000;

export interface Sentence {
  text: string;
  /** Its place in the message. Sentences with consecutive numbers are neighbours. */
  index: number;
  /** `output` is a line of code, data or a program's output. */
  form: "prose" | "bullet" | "heading" | "output";
  /** The heading or lead-in ("My plan:") that it stands under. */
  section: string;
  /** It comes after pasted output or code, and may be part of that. */
  afterPaste: boolean;
}

const SENTENCE_END =
  /(?<=[.!?]["'”’)]?)(?<!\b(?:e\.g|i\.e|vs|etc|cf)\.|\.\.\.|^\d\d?\.) (?=\S)(?!(?<=["”)] )[a-z])|(?<=[。！？])/u;
/** A line end in the middle of a sentence, as in text that was wrapped at 60 to 100 columns. */
const HARD_WRAP = /\n(?=[a-z]+[ ,.])(?<=^[^\n`]{50,100}[a-z,—)]\n)/gm;
const BULLET = /^(?:[-*+•]|\d{1,2}[.)]) /;
const HEADING = /^#{1,6} |^\*\*[^*]{1,80}\*\*:?$/;
/** Lines of terminal output, stack traces, diffs, tables, data and code. */
const MACHINE_LINE =
  /^(?:[>$%|{}[\]<@+│┃╭╰─━=~^✓✔✖×⎿❯➜└├]|at \S+ ?\(|\/\/|--- [A-Z]+:|\S+\.\w+:\d+:|\/\w+\/|\d+ ?[│|:]|\d{4}-\d\d-\d\d|(?:\w*Error|ERROR|WARN|INFO|DEBUG|error|warning|fatal)\b\S{0,20}:|[\w.-]{1,40}: ?(?:\S*|".*")$|(?:import|export|const|func|def|return) .*[=({;])|[{};]$|\S {3,}\S.* {2,}\S/;

/** A hand-off looks at a message several times, and the next one at mostly the same messages. */
const known = new LRUCache<string, readonly Sentence[]>({
  maxSize: 2_000_000,
  sizeCalculation: (_, text) => text.length + 200,
});

/** A message sentence by sentence, without Markdown's marks. */
export function sentencesOf(message: string): readonly Sentence[] {
  const sentences = known.get(message) ?? split(message);
  known.set(message, sentences);
  return sentences;
}

function split(message: string): Sentence[] {
  const long = message.length > HEAD_CHARS + TAIL_CHARS;
  const ends = long ? [clip(message, HEAD_CHARS), message.slice(-TAIL_CHARS).replace(/^.*/, "---")] : [message];
  const lines = ends.join("\n").replace(HARD_WRAP, " ").split("\n");
  const sentences: Sentence[] = [];
  let [index, pastedLines, section, fenced] = [0, 0, "", false];
  for (const line of lines.map((raw) => raw.trim()).filter(Boolean)) {
    const isFence = /^(?:```|~~~)/.test(line);
    if (isFence && !line.slice(3).includes("```")) fenced = !fenced;
    const form = HEADING.test(line) ? "heading" : BULLET.test(line) ? "bullet" : "prose";
    const text = plainText(line);
    if (isFence || fenced || isMachineLine(form === "prose" ? line : text, text)) {
      if (!isFence && keyOf(text))
        sentences.push({
          text: clip(oneLine(line), MAX_QUOTE_CHARS),
          index: index++,
          form: "output",
          section,
          afterPaste: true,
        });
      // After a shell's prompt, all that follows is its output.
      if (!isFence && !fenced) pastedLines += /^(?:\S{0,60}[$%❯➜]|={3,}) /.test(line) ? 3 : 1;
      continue;
    }
    if (form === "prose" && section.endsWith(":")) section = "";
    for (const piece of text.split(SENTENCE_END).flatMap(withinQuoteSize)) {
      sentences.push({ text: piece, index: index++, form, section, afterPaste: pastedLines >= 3 });
    }
    if (form === "heading" || (form === "prose" && text.endsWith(":"))) section = text.slice(-80);
  }
  return sentences;
}

/** Joins sentences of one message, with an ellipsis where something is left out. */
export function joinSentences(sentences: readonly Sentence[]): string {
  return sentences
    .map(({ text, index }, at) => {
      const before = sentences[at - 1];
      if (!before) return text;
      return (before.index !== index - 1 ? " … " : /[.!?:;,。！？]["'”’)]?$/.test(before.text) ? " " : "; ") + text;
    })
    .join("");
}

const keys = new LRUCache<string, string>({ max: 10_000 });

/** What two sentences that say the same have in common. */
export function keyOf(text: string): string {
  const key = keys.get(text) ?? text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  keys.set(text, key);
  return key;
}

export function plainText(line: string): string {
  return oneLine(line)
    .replace(/^#{1,6} /, "")
    .replace(BULLET, "")
    .replace(/^\[(?:[ x]|Image #\d+)\] /, "")
    .replace(/\[([^[\]]{1,200})\]\([^()\s]{1,500}\)/g, "$1")
    .replace(/(?<![/*])\*\*(?![/*])/g, "");
}

function isMachineLine(line: string, text: string): boolean {
  const words = text.split(" ").filter((word) => /^[\p{L}'’]{2,}[,.?!:]*$/u.test(word)).length;
  // Someone may well start a sentence with a path or an @mention.
  if (/^(?:\S{1,12} )?(?:npm (?:ERR|error|warn)|\/\/ |❯ )/.test(line)) return true;
  // A shell's prompt has the symbols of a patched font, which nobody types.
  if (/\p{Co}/u.test(line)) return true;
  if (words >= 8 && words * 10 >= text.length) return false;
  return !/\p{L}/u.test(text) || MACHINE_LINE.test(line.startsWith("[") ? text.slice(0, 300) : line.slice(0, 300));
}

/** A sentence that is too long for one quotation is cut at commas, or else at spaces. */
function withinQuoteSize(sentence: string): string[] {
  const pieces: string[] = [];
  let rest = sentence.trim();
  while (rest.length > MAX_QUOTE_CHARS) {
    const room = rest.slice(0, MAX_QUOTE_CHARS).replace(/[\ud800-\udbff]$/, "");
    const breaks = [Math.max(room.lastIndexOf(", "), room.lastIndexOf("; ")), room.lastIndexOf(" ")];
    const end = (breaks.find((at) => at > MAX_QUOTE_CHARS / 2) ?? room.length - 1) + 1;
    pieces.push(rest.slice(0, end).trim());
    rest = rest.slice(end).trim();
  }
  return rest ? [...pieces, rest] : pieces;
}
