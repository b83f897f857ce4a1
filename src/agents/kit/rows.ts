import { eastAsianWidth } from "get-east-asian-width";
import { applySgr, PLAIN, type TextStyle } from "./style.js";

/** One line of a screen, without trailing spaces. Each run's style holds from its index in `text` to the next run. */
export interface Row {
  text: string;
  runs: readonly { from: number; style: TextStyle }[];
}

export const BLANK_ROW: Row = { text: "", runs: [] };

/** Colour codes, other CSI sequences, hyperlinks, and stray controls. */
const CODES = /\x1b\[([\d;:]*)m|\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)?|[\x00-\x08\x0b-\x1f\x7f]/g;

/** Splits a capture into rows. As in `capture-pane -e`, a style carries on from one line to the next. */
export function parseRows(capture: string): Row[] {
  let style = PLAIN;
  return capture
    .replace(/\r?\n$/, "")
    .split("\n")
    .map((line) => {
      const runs = [{ from: 0, style }];
      let text = "";
      let done = 0;
      CODES.lastIndex = 0;
      for (let code = CODES.exec(line); code; code = CODES.exec(line)) {
        text += line.slice(done, code.index);
        done = CODES.lastIndex;
        if (code[1] === undefined) continue;
        style = applySgr(style, code[1]);
        runs.push({ from: text.length, style });
      }
      return { text: trimSpaces(text + line.slice(done)), runs };
    });
}

/** Unlike trimEnd, this keeps the no-break space that marks Claude Code's prompt. */
function trimSpaces(text: string): string {
  let end = text.length;
  while (text[end - 1] === " ") end--;
  return text.slice(0, end);
}

export function styleAt(row: Row, index: number): TextStyle {
  return row.runs.findLast((run) => run.from <= index)?.style ?? PLAIN;
}

export function hasStyle(row: Row): boolean {
  return row.runs.some(({ style }) => style !== PLAIN);
}

export function sliceRow(row: Row, from: number, to?: number): Row {
  return {
    text: trimSpaces(row.text.slice(from, to)),
    runs: row.runs.map((run) => ({ from: run.from - from, style: run.style })),
  };
}

/** The index in `text` of a screen column; they differ after a wide character. */
export function indexOfColumn(text: string, column: number): number {
  let index = 0;
  let width = 0;
  for (const character of text) {
    if (width >= column) break;
    const point = character.codePointAt(0) ?? 0;
    width += point < 0x300 ? 1 : /\p{Mark}|\u200d/u.test(character) ? 0 : eastAsianWidth(point);
    index += character.length;
  }
  return index;
}

/** Infinity for a blank row, so that it belongs to any indented block. */
export function indentOf(row: Row): number {
  const index = row.text.search(/\S/);
  return index < 0 ? Number.POSITIVE_INFINITY : index;
}

export function isBlank(row: Row): boolean {
  return !/\S/.test(row.text);
}

export function withoutBlankEnds(rows: readonly Row[]): Row[] {
  const hasText = (row: Row): boolean => !isBlank(row);
  return rows.slice(Math.max(0, rows.findIndex(hasText)), rows.findLastIndex(hasText) + 1);
}

/** Wrapped prose as one line. */
export function prose(rows: readonly Row[]): string {
  return rows
    .map((row) => row.text)
    .join(" ")
    .replace(/\s+/g, " ")
    .trim();
}

/** Rows as they stand, less a margin. A wrap cannot be told from a line break, so both stay breaks. */
export function verbatim(rows: readonly Row[], margin = 0): string {
  return withoutBlankEnds(rows)
    .map((row) => row.text.slice(Math.min(margin, indentOf(row))))
    .join("\n");
}

/** The runs of rows between blank ones. */
export function paragraphs(rows: readonly Row[]): Row[][] {
  return splitBefore(rows, isBlank)
    .map(withoutBlankEnds)
    .filter((group) => group.length > 0);
}

/** Groups rows, starting a new group at each row that `starts` accepts. */
export function splitBefore(rows: readonly Row[], starts: (row: Row) => boolean): Row[][] {
  const groups: Row[][] = [];
  for (const row of rows) {
    if (groups.length === 0 || starts(row)) groups.push([]);
    groups.at(-1)?.push(row);
  }
  return groups;
}

/** Text without any white space, for comparing what was wrapped differently. */
export function unspaced(text: string): string {
  return text.replace(/\s+/g, "");
}

/** A capture without its colours. */
export function plainText(capture: string): string {
  return parseRows(capture)
    .map((row) => row.text)
    .join("\n");
}
