import { type Clusters, EMPTY, WIDE_TAIL } from "./characters.js";

const scratches: (number[] | undefined)[] = [];

/** An array of this length to build a row's text in. A new one for each row would keep the garbage collector busy. */
function scratchOf(length: number): number[] {
  while (scratches.length <= length) scratches.push(undefined);
  scratches[length] ??= Array.from({ length }, () => 0);
  return scratches[length];
}

/** One row of cells. Its text is built only when asked for, and only when the cells differ from last time. */
export class CellRow {
  readonly cells: Int32Array;
  /** Every cell from here on is empty. */
  used = 0;
  /** The row continues the one above, which ran over the edge. */
  wrapped = false;
  /** Set by whoever writes to `cells`. */
  dirty = false;
  private plain = true;
  private cachedText = "";

  constructor(
    cols: number,
    private readonly clusters: Clusters,
  ) {
    this.cells = new Int32Array(cols);
  }

  /** The text up to the last cell that was written. */
  get text(): string {
    if (!this.dirty) return this.cachedText;
    this.dirty = false;
    const { cells, cachedText } = this;
    while (this.used > 0 && cells[this.used - 1] === EMPTY) this.used--;
    const { used } = this;
    // Agents erase and redraw whole screens that have hardly changed.
    let same = 0;
    const mayBeSame = this.plain && used === cachedText.length;
    if (mayBeSame) while (same < used && (cells[same] || 0x20) === cachedText.charCodeAt(same)) same++;
    if (mayBeSame && same === used) return cachedText;
    const shown = scratchOf(used);
    let bits = 0;
    for (let x = 0; x < used; x++) {
      const cell = cells[x] || 0x20;
      shown[x] = cell;
      bits |= cell;
    }
    this.plain = bits <= 0xffff;
    this.cachedText = this.plain
      ? String.fromCharCode.apply(null, shown)
      : shown.map((cell) => this.clusters.textOf(cell)).join("");
    return this.cachedText;
  }

  /** The text of some columns, without the blanks at its end. */
  textBetween(from: number, to: number): string {
    const { text, used } = this;
    // Unless a character is wide or has marks, each cell is one unit of the text.
    if (this.plain) return text.slice(from, to).trimEnd();
    return Array.from(this.cells.subarray(from, Math.min(to, used)), (cell) => this.clusters.textOf(cell))
      .join("")
      .trimEnd();
  }

  clear(): void {
    this.erase(0, this.used);
    this.wrapped = false;
  }

  erase(from: number, to: number): void {
    if (from >= this.used) return;
    this.splitAt(from);
    this.splitAt(to);
    this.cells.fill(EMPTY, from, Math.min(to, this.used));
    if (to >= this.used) this.used = from;
    this.dirty = true;
  }

  insert(at: number, count: number): void {
    if (at >= this.used) return;
    const cols = this.cells.length;
    this.splitAt(at);
    this.splitAt(Math.max(at, cols - count));
    this.cells.copyWithin(Math.min(at + count, cols), at).fill(EMPTY, at, at + count);
    this.used = Math.min(cols, this.used + count);
    this.dirty = true;
  }

  delete(at: number, count: number): void {
    if (at >= this.used) return;
    const cols = this.cells.length;
    const end = Math.min(cols, at + count);
    this.splitAt(at);
    this.splitAt(end);
    this.cells.copyWithin(at, end).fill(EMPTY, cols - (end - at));
    this.dirty = true;
  }

  /** A wide character cannot be cut in two: one that lies across the left edge of `x` is erased. */
  splitAt(x: number): void {
    if (x < this.used && this.cells[x] === WIDE_TAIL) this.cells.fill(EMPTY, Math.max(0, x - 1), x + 1);
  }

  /** Replaces the content with as many of `cells` as fit. */
  load(cells: ArrayLike<number>): this {
    this.used = Math.min(cells.length, this.cells.length);
    for (let x = 0; x < this.used; x++) this.cells[x] = cells[x] ?? EMPTY;
    if (cells[this.used] === WIDE_TAIL) this.cells[this.used - 1] = EMPTY;
    this.dirty = true;
    return this;
  }
}
