import { EMPTY, lineDrawing, WIDE_TAIL, widthOf } from "./characters.js";
import type { Screen } from "./screen.js";

/** Prints up to the next control character and returns its index. */
export function print(screen: Screen, text: string, from: number): number {
  let at = from;
  while (at < text.length) {
    if (!screen.insertMode && !screen.charsets.lineDrawing) at = printNarrow(screen, text, at);
    const code = text.codePointAt(at) ?? 0;
    if (code < 0x20 || (code >= 0x7f && code < 0xa0)) break;
    printCharacter(screen, screen.charsets.lineDrawing ? lineDrawing(code) : code);
    at += code > 0xffff ? 2 : 1;
  }
  return at;
}

/** The fast path: ASCII and box drawing, as far as the row has room. */
function printNarrow(screen: Screen, text: string, from: number): number {
  const { row, x } = screen;
  const { cells } = row;
  const end = Math.min(text.length, from + cells.length - x);
  const startsOnTail = x < row.used && cells[x] === WIDE_TAIL;
  let at = from;
  let column = x;
  for (; at < end; at++) {
    const code = text.charCodeAt(at);
    if ((code < 0x20 || code > 0x7e) && (code < 0x2500 || code > 0x259f)) break;
    cells[column++] = code;
  }
  if (column === x) return at;
  if (startsOnTail) cells[x - 1] = EMPTY;
  if (column >= row.used) row.used = column;
  else if (cells[column] === WIDE_TAIL) cells[column] = EMPTY;
  row.dirty = true;
  screen.x = column;
  return at;
}

function printCharacter(screen: Screen, code: number): void {
  const width = widthOf(code);
  if (width === 0) {
    const { row } = screen;
    const x = baseBeforeCursor(screen);
    if (x < 0) return;
    row.cells[x] = screen.clusters.combine(row.cells[x] ?? EMPTY, code);
    row.used = Math.max(row.used, x + 1);
    row.dirty = true;
  } else putCell(screen, code, width);
}

/** Prints the character before the cursor `count` times more. */
export function repeatLast(screen: Screen, count: number): void {
  const x = baseBeforeCursor(screen);
  const cell = screen.row.cells[x];
  const width = screen.x - x;
  // The cap keeps a few bytes from standing for pages of text.
  if (cell) for (let left = Math.min(count, screen.grid.cols * 2); left > 0; left--) putCell(screen, cell, width);
}

function baseBeforeCursor({ row, x }: Screen): number {
  return row.cells[x - 1] === WIDE_TAIL ? x - 2 : x - 1;
}

function putCell(screen: Screen, cell: number, width: number): void {
  const { cols } = screen.grid;
  if (screen.x + width > cols) {
    if (screen.autoWrap) {
      screen.row.erase(screen.x, cols);
      screen.x = 0;
      screen.index();
      screen.row.wrapped = true;
    } else {
      screen.x = cols - 1;
      if (width === 2) return;
    }
  }
  const { row, x } = screen;
  if (screen.insertMode) row.insert(x, width);
  row.splitAt(x);
  row.splitAt(x + width);
  row.cells[x] = cell;
  if (width === 2) row.cells[x + 1] = WIDE_TAIL;
  screen.x += width;
  row.used = Math.max(row.used, screen.x);
  row.dirty = true;
}
