import { BLANK_ROW, hasStyle, indentOf, isBlank, type Row, styleAt } from "./rows.js";
import type { ParsedOption } from "./screen-reading.js";
import { sameInk } from "./style.js";

export interface OptionList {
  options: ParsedOption[];
  /** The list's first row, and the row after its last. */
  start: number;
  end: number;
}

interface ListStyle {
  /** The characters that mark the selected row. */
  pointers: string;
  /** Whether a row under a label always continues it. Otherwise its colour tells a wrap from a description. */
  onlyWraps?: boolean;
}

interface OptionRow {
  at: number;
  number: number;
  /** The column of the full stop, on which the numbers are aligned. */
  column: number;
  labelColumn: number;
  selected: boolean;
  checked: boolean | undefined;
}

const NUMBERED = /^( {0,8}(?:(\S) {1,2})?(\d{1,2}))[.)] {1,2}(?:\[(.)\] )?/;

/**
 * Reads the numbered list that holds the last pointer, or else the last one. Only consecutive numbers in one column
 * count, so that a list quoted in the dialog's text or in a description is not taken for options.
 */
export function readNumberedList(rows: readonly Row[], { pointers, onlyWraps }: ListStyle): OptionList | undefined {
  const items = rows.flatMap((row, at) => itemOf(row, at, pointers) ?? []);
  const lastColumn = Math.min(...items.slice(-10).map((item) => item.column));
  const anchor = items.findLast((item) => item.selected) ?? items.findLast((item) => item.column === lastColumn);
  if (!anchor) return undefined;
  const aligned = items.filter((item) => item.column === anchor.column);
  let first = aligned.indexOf(anchor);
  let last = first;
  const follows = (index: number): boolean => aligned[index]?.number === (aligned[index - 1]?.number ?? -2) + 1;
  while (follows(first) && aligned[first]?.number !== 1) first--;
  while (follows(last + 1)) last++;
  const list = aligned.slice(first, last + 1);
  let end = anchor.at;
  const options = list.map((item) => {
    end = item.at + 1;
    while (isUnder(rows[end] ?? BLANK_ROW, item)) end++;
    return optionOf(item, rows.slice(item.at, end), onlyWraps === true);
  });
  return { options, start: list[0]?.at ?? anchor.at, end };
}

function itemOf(row: Row, at: number, pointers: string): OptionRow | undefined {
  const [whole, lead = "", mark, number, box] = NUMBERED.exec(row.text) ?? [];
  if (whole === undefined || (mark !== undefined && !`${pointers}↑↓`.includes(mark))) return undefined;
  return {
    at,
    number: Number(number),
    column: lead.length,
    labelColumn: whole.length,
    selected: mark !== undefined && pointers.includes(mark),
    checked: box === undefined ? undefined : box !== " ",
  };
}

function isUnder(row: Row, item: OptionRow): boolean {
  const isButton = item.checked !== undefined && /^\s*(?:Submit|Next|Done)$/.test(row.text);
  return !isBlank(row) && indentOf(row) > item.column && !isButton;
}

function optionOf(item: OptionRow, [first = BLANK_ROW, ...under]: readonly Row[], onlyWraps: boolean): ParsedOption {
  const [head = "", ...beside] = first.text
    .slice(item.labelColumn)
    .trim()
    .split(onlyWraps ? "\n" : / {2,}/);
  const label = [head];
  const description = [...beside];
  const ink = styleAt(first, item.labelColumn + head.length - 1);
  for (const row of under) {
    const indent = indentOf(row);
    const inLabelColumn = indent <= item.labelColumn && (beside.length > 0 || description.length === 0);
    const style = styleAt(row, indent);
    const looksAlike = hasStyle(row) && sameInk(ink, style) && ink.background === style.background;
    const wraps = onlyWraps || (inLabelColumn && looksAlike);
    // Beside a column of descriptions, one row can continue both.
    const [start = "", ...rest] = wraps && !onlyWraps ? row.text.trim().split(/ {2,}/) : [row.text.trim()];
    (wraps ? label : description).push(start);
    description.push(...rest);
  }
  return {
    label: label.join(" ").replace(/ ✔$/, ""),
    description: description.join(" ") || undefined,
    number: item.number,
    selected: item.selected,
    checked: item.checked,
  };
}

/** The one option of a page that only waits for Enter. */
export function enterOption(label: string, more: Partial<ParsedOption> = {}): ParsedOption {
  return { label, selected: true, ...more };
}
