import type { Clusters } from "./characters.js";
import { CellRow } from "./row.js";

export interface SavedCursor {
  x: number;
  y: number;
  lineDrawing: boolean;
}

/** The rows of the main or the alternate screen, with its scroll region and tab stops. */
export class Grid {
  rows: CellRow[];
  top = 0;
  bottom: number;
  saved: SavedCursor = { x: 0, y: 0, lineDrawing: false };
  /** Absent while there is a stop at every eighth column. */
  private tabStops: Set<number> | undefined;

  constructor(
    public cols: number,
    height: number,
    private readonly clusters: Clusters,
  ) {
    this.rows = Array.from({ length: height }, () => this.newRow());
    this.bottom = height - 1;
  }

  newRow(): CellRow {
    return new CellRow(this.cols, this.clusters);
  }

  row(y: number): CellRow {
    const row = this.rows[y];
    if (!row) throw new RangeError(`Row ${y} is off the screen`);
    return row;
  }

  /** Moves the rows from `top` to the region's end up. `leaving` sees each row that is pushed out. */
  scrollUp(top: number, count: number, leaving?: (row: CellRow) => void): void {
    const { rows } = this;
    const moved = Math.min(count, this.bottom - top + 1);
    // Each row is cleared before the next is shown to `leaving`, so an observer that looks sees none twice.
    for (let y = top; y < top + moved; y++) {
      leaving?.(this.row(y));
      this.row(y).clear();
    }
    if (moved === 1 && top === 0 && this.bottom === rows.length - 1) {
      rows.push(this.row(0));
      rows.shift();
    } else rows.splice(this.bottom - moved + 1, 0, ...rows.splice(top, moved));
  }

  scrollDown(top: number, count: number): void {
    const moved = Math.min(count, this.bottom - top + 1);
    const recycled = this.rows.splice(this.bottom - moved + 1, moved);
    for (const row of recycled) row.clear();
    this.rows.splice(top, 0, ...recycled);
  }

  clearRows(from: number, to: number): void {
    for (let y = from; y < to; y++) this.row(y).clear();
  }

  reset(): void {
    this.clearRows(0, this.rows.length);
    this.resetRegion();
    this.tabStops = undefined;
  }

  resetRegion(): void {
    this.top = 0;
    this.bottom = this.rows.length - 1;
  }

  /** The column `count` tab stops to the right of `x`, or to the left when `count` is negative. */
  tab(x: number, count: number): number {
    const step = Math.sign(count);
    let at = x;
    for (let left = Math.abs(count); left > 0 && at + step >= 0 && at + step < this.cols; ) {
      at += step;
      if (this.tabStops ? this.tabStops.has(at) : at % 8 === 0) left--;
    }
    return at;
  }

  /** The tab stops, to be changed. */
  editTabStops(): Set<number> {
    this.tabStops ??= new Set(Array.from({ length: Math.ceil(this.cols / 8) }, (_, stop) => stop * 8));
    return this.tabStops;
  }
}
