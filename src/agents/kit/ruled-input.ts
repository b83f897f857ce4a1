import { BLANK_ROW, isBlank, type Row, sliceRow, styleAt, verbatim } from "./rows.js";
import type { Snapshot } from "./snapshot.js";

/** An input box between two rules that start in the first column. */
export interface RuledInput {
  above: readonly Row[];
  /** The prompt sign, which may tell the mode. */
  sign: string;
  /** Empty for an empty box, and for a placeholder or a suggestion that is drawn in a colour of its own. */
  text: string;
  below: readonly Row[];
}

const isRule = (row: Row): boolean => row.text.startsWith("──");

/** The box between the last two rules, if its first row starts with a sign. A quoted box is indented. */
export function findRuledInput(rows: readonly Row[], { cursor }: Snapshot): RuledInput | undefined {
  const bottom = rows.findLastIndex(isRule);
  const top = rows.findLastIndex((row, at) => at < bottom && isRule(row));
  const [first = BLANK_ROW, ...more] = top < 0 ? [] : rows.slice(top + 1, bottom);
  const sign = /^[>❯›»▸▶➤!*](?=\s|$)/.exec(first.text)?.[0];
  if (!sign || more.some((row) => !isBlank(row) && !row.text.startsWith("  "))) return undefined;
  const text = verbatim([first, ...more].map((row) => sliceRow(row, 2)))
    .replaceAll("\u200b", "")
    .trim();
  // A command or a path is coloured too, and the first character may lie under a drawn cursor.
  const isFaint = [3, first.text.length - 1].every((at) => styleAt(first, at).dim || styleAt(first, at).foreground);
  const untouched = cursor?.y === top + 1 && cursor.x <= 2 && isFaint && !/^[/@]/.test(text);
  // The arguments that a command takes are drawn after the cursor.
  const [, command] = /^(\/\S+) +[[<]/.exec(text) ?? [];
  const typed = command && cursor?.y === top + 1 && cursor.x <= first.text.search(/[[<]/) ? command : text;
  return { above: rows.slice(0, top), sign, text: untouched ? "" : typed, below: rows.slice(bottom + 1) };
}
