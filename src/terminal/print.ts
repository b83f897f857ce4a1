import { EMPTY, lineDrawing, WIDE_TAIL, widthOf } from "./characters.js";
import type { Screen } from "./screen.js";

/** Prints up to the next control character and returns its index. */
export function print(screen: Screen, units: Uint16Array, from: number, to: number): number {
  let at = from;
  while (at < to) {
    if (!screen.insertMode && !screen.charsets.lineDrawing) at = printNarrow(screen, units, at, to);
    const unit = at < to ? (units[at] ?? 0) : 0;
    if (unit < 0x20 || (unit >= 0x7f && unit < 0xa0)) break;
    if (unit >> 11 === 0x1b) printSurrogate(screen, unit);
    else printCharacter(screen, screen.charsets.lineDrawing ? lineDrawing(unit) : unit);
    at++;
  }
  return at;
}

/** The halves of a pair may come in different writes. One without the other is left out. */
function printSurrogate(screen: Screen, unit: number): void {
  if (unit >= 0xdc00 && screen.highSurrogate)
    printCharacter(screen, ((screen.highSurrogate - 0xd7c0) << 10) + (unit & 0x3ff));
  screen.highSurrogate = unit < 0xdc00 ? unit : 0;
}

/** The fast path: ASCII and box drawing, as far as the row has room. */
function printNarrow(screen: Screen, units: Uint16Array, from: number, to: number): number {
  const { row, x } = screen;
  const { cells } = row;
  const end = Math.min(to, from + cells.length - x);
  const startsOnTail = x < row.used && cells[x] === WIDE_TAIL;
  let at = from;
  let column = x;
  for (; at < end; at++) {
    const code = units[at] ?? 0;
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

export function putCell(screen: Screen, cell: number, width: number): void {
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
