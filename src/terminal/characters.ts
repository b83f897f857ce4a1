import { eastAsianWidth } from "get-east-asian-width";

/** A cell holds a code point, one of these two, or the number of a cluster. */
export const EMPTY = 0;
export const WIDE_TAIL = 0x110000;
const FIRST_CLUSTER = 0x110001;
const MAX_CLUSTERS = 65_536;
/** The terminal gives no meaning to cells from here on, and only moves them about. */
export const FIRST_FREE_CELL = FIRST_CLUSTER + MAX_CLUSTERS;
const MAX_CLUSTER_CHARS = 16;

const ZERO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}\u1160-\u11ff]/u;
/** Each width plus one; 0 where it has not been looked up. */
const widths = new Uint8Array(0x20000);

/** How many columns a code point takes: 0, 1 or 2. */
export function widthOf(codePoint: number): number {
  if (codePoint < 0x300) return 1;
  const known = widths[codePoint];
  if (known) return known - 1;
  const width = ZERO_WIDTH.test(String.fromCodePoint(codePoint)) ? 0 : eastAsianWidth(codePoint);
  if (known === 0) widths[codePoint] = width + 1;
  return width;
}

/** Numbers the characters that carry combining marks, so that each still fits in one cell. */
export class Clusters {
  private readonly texts: string[] = [];
  private readonly cells = new Map<string, number>();

  /** The cell with a mark added. Beyond the limits the mark is left out. */
  combine(cell: number, mark: number): number {
    const text = this.textOf(cell) + String.fromCodePoint(mark);
    const known = this.cells.get(text);
    if (known !== undefined) return known;
    if (text.length > MAX_CLUSTER_CHARS || this.texts.length >= MAX_CLUSTERS) return cell;
    const made = FIRST_CLUSTER + this.texts.push(text) - 1;
    this.cells.set(text, made);
    return made;
  }

  textOf(cell: number): string {
    if (cell < WIDE_TAIL) return cell === EMPTY ? " " : String.fromCodePoint(cell);
    return this.texts[cell - FIRST_CLUSTER] ?? "";
  }
}

const LINE_DRAWING = "◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·";

/** A character in the DEC special graphics set. */
export function lineDrawing(code: number): number {
  return code >= 0x60 && code <= 0x7e ? LINE_DRAWING.charCodeAt(code - 0x60) : code;
}
