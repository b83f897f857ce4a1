import { Clusters } from "./characters.js";
import { Grid } from "./grid.js";
import { resizeGrid } from "./resize.js";
import type { CellRow } from "./row.js";

export type Wipe = "clear" | "resize" | "switch";

/** Is told of text just before it is lost. */
export interface Observer {
  /** The row is about to scroll out of the screen or of its region. It is reused afterwards. */
  leaving: (row: CellRow) => void;
  beforeWipe: (wipe: Wipe) => void;
  /** The program tried to move the cursor this many rows above the screen, to rows that have scrolled out. */
  reachesAbove?: (rows: number) => void;
}

/** The two grids, the cursor and the modes. Where terminals differ, it does as xterm.js 6 does. */
export class Screen {
  readonly clusters = new Clusters();
  grid: Grid;
  /** Equal to the width after the last column was written: the next character wraps. */
  x = 0;
  y = 0;
  highSurrogate = 0;
  autoWrap = true;
  insertMode = false;
  originMode = false;
  newlineMode = false;
  synchronized = false;
  cursorShown = true;
  /** Which of the character sets G0 and G1 draw lines, which of them is chosen, and whether lines are drawn now. */
  charsets = { drawing: [false, false], chosen: 0, lineDrawing: false };
  readonly main: Grid;
  private readonly alternateGrid: Grid;

  constructor(
    cols: number,
    rows: number,
    readonly observer: Observer,
  ) {
    this.main = new Grid(cols, rows, this.clusters);
    this.alternateGrid = new Grid(cols, rows, this.clusters);
    this.grid = this.main;
  }

  get alternate(): boolean {
    return this.grid !== this.main;
  }

  get row(): CellRow {
    return this.grid.row(this.y);
  }

  /** The cursor's column, on the screen even while a wrap is pending. */
  get column(): number {
    return Math.min(this.x, this.grid.cols - 1);
  }

  moveTo(x: number, y: number): void {
    const { cols, rows, top, bottom } = this.grid;
    this.x = Math.max(0, Math.min(x, cols - 1));
    this.y = this.originMode ? Math.max(top, Math.min(y, bottom)) : Math.max(0, Math.min(y, rows.length - 1));
  }

  /** Moves to a position as a program gives it: in origin mode, rows count from the region's top. */
  place(x: number, y: number): void {
    this.moveTo(x, this.originMode ? y + this.grid.top : y);
  }

  /** Moves up or down, stopping at the region's edge. */
  moveRows(count: number): void {
    const { top, bottom } = this.grid;
    const y = this.y + count;
    if (y < top && this.y >= top) this.observer.reachesAbove?.(top - y);
    this.moveTo(this.x, this.y >= top && y < top ? top : this.y <= bottom && y > bottom ? bottom : y);
  }

  index(): void {
    const { grid } = this;
    if (this.y === grid.bottom) grid.scrollUp(grid.top, 1, this.observer.leaving);
    else if (this.y < grid.rows.length - 1) this.y++;
  }

  reverseIndex(): void {
    if (this.y === this.grid.top) this.grid.scrollDown(this.y, 1);
    else if (this.y > 0) this.y--;
  }

  saveCursor(): void {
    this.grid.saved = { x: this.x, y: this.y, lineDrawing: this.charsets.lineDrawing };
  }

  restoreCursor(): void {
    const { x, y, lineDrawing } = this.grid.saved;
    this.moveTo(x, y);
    this.charsets.lineDrawing = lineDrawing;
  }

  useAlternate(wanted: boolean): void {
    if (wanted === this.alternate) return;
    this.observer.beforeWipe("switch");
    if (wanted) {
      const { cols, rows } = this.main;
      this.alternateGrid.clearRows(0, this.alternateGrid.rows.length);
      resizeGrid(this.alternateGrid, { cols, height: rows.length, cursorY: 0, reflow: false, leaving: () => {} });
    }
    this.grid = wanted ? this.alternateGrid : this.main;
  }

  resize(cols: number, height: number): void {
    if (cols === this.grid.cols && height === this.grid.rows.length) return;
    this.observer.beforeWipe("resize");
    const { main, alternate } = this;
    if (alternate) {
      const cursorY = Math.min(main.saved.y, main.rows.length - 1);
      main.saved.y = resizeGrid(main, { cols, height, cursorY, reflow: true, leaving: () => {} });
    }
    const { leaving } = this.observer;
    this.moveTo(this.x, resizeGrid(this.grid, { cols, height, cursorY: this.y, reflow: !alternate, leaving }));
  }

  resetModes(): void {
    this.autoWrap = this.cursorShown = true;
    this.insertMode = this.originMode = this.synchronized = false;
    this.charsets = { drawing: [false, false], chosen: 0, lineDrawing: false };
    this.grid.resetRegion();
    this.grid.saved = { x: 0, y: 0, lineDrawing: false };
  }

  reset(): void {
    this.observer.beforeWipe("clear");
    this.grid = this.main;
    this.main.reset();
    this.alternateGrid.reset();
    this.resetModes();
    this.newlineMode = false;
    this.moveTo(0, 0);
  }
}
