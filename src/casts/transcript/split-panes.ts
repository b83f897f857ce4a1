import type { Grid } from "../../terminal/grid.js";

/** A part of the screen that a multiplexer gives to one program. `right` and `bottom` lie just outside it. */
export interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

const MIN_COLS = 8;
const MIN_ROWS = 2;
const codesOf = (glyphs: string): Set<number> => new Set(Array.from(glyphs, (glyph) => glyph.charCodeAt(0)));
const UPRIGHT = codesOf("│├┤┼║╠╣╬");
const LEVEL = codesOf("─┬┴┼═╦╩╬");
const JOINS_RIGHT = codesOf("├┼╠╬");
const JOINS_LEFT = codesOf("┤┼╣╬");
const JOINS_DOWN = codesOf("┬┼╦╬");
const JOINS_UP = codesOf("┴┼╩╬");
/** The status line of tmux as it comes: the session's name, then its windows. */
const STATUS_LINE = /^\[[^\]]{1,40}\]? ?<?\d+:\S.*(?:[*>]|\d\d:\d\d)/;

/** Finds the panes on a multiplexer's screen by the borders between them. */
export class SplitPanes {
  /** The rules that tmux has scrolled a pane against. An agent draws rules too, so a rule alone is no border. */
  private readonly borderRows = new Set<number>();

  /** Is told when the grid's scroll region moves. */
  noteScroll(grid: Grid): void {
    const { top, bottom, rows, cols } = grid;
    if ((top === 0 && bottom >= rows.length - 2) || !hasStatusLine(grid)) return;
    const isRule = (y: number): boolean => isLevel(grid, y, 0, cols);
    for (const y of [top - 1, bottom + 1]) {
      const framesInput = /^ ?[>❯›] /.test(`${rows[y + 1]?.text} `) || isRule(y - 2);
      if (isRule(y) && !framesInput) this.borderRows.add(y);
    }
  }

  /** The panes without the status line, or undefined when the screen has neither borders nor a status line. */
  find(grid: Grid): Area[] | undefined {
    const { rows, cols } = grid;
    for (const y of this.borderRows) if (!isLevel(grid, y, 0, cols)) this.borderRows.delete(y);
    // Most screens have no panes. Borders that meet reach the top or the bottom, so two rows tell that quickly.
    const mayHaveBorder = hasUpright(grid, 1) || hasUpright(grid, rows.length - 2);
    if (!mayHaveBorder && !hasStatusLine(grid)) return undefined;
    // A status line of the user's own design shows only in that the borders stop short of it.
    const withStatus = this.split(grid, { left: 0, top: 0, right: cols, bottom: rows.length - 1 });
    if (hasStatusLine(grid)) return withStatus;
    if (withStatus.length === 1) {
      const statusOnTop = this.split(grid, { left: 0, top: 1, right: cols, bottom: rows.length });
      return statusOnTop.length > 1 ? statusOnTop : undefined;
    }
    const whole = this.split(grid, { left: 0, top: 0, right: cols, bottom: rows.length });
    return whole.length === withStatus.length ? whole : withStatus;
  }

  private split(grid: Grid, area: Area): Area[] {
    const { left, top, right, bottom } = area;
    if (bottom - top < MIN_ROWS * 2 + 1) return [area];
    const { cells, used } = grid.row(top);
    for (let x = left + MIN_COLS; x < Math.min(used, right - MIN_COLS); x++) {
      if ((cells[x] ?? 0) > 0x2500 && isUpright(grid, x, top, bottom))
        return [...this.split(grid, { ...area, right: x }), ...this.split(grid, { ...area, left: x + 1 })];
    }
    for (let y = top + MIN_ROWS; y < bottom - MIN_ROWS; y++) {
      if (isLevel(grid, y, left, right) && (this.borderRows.has(y) || joinsBorder(grid, y, area)))
        return [...this.split(grid, { ...area, bottom: y }), ...this.split(grid, { ...area, top: y + 1 })];
    }
    return [area];
  }
}

function hasStatusLine({ rows }: Grid): boolean {
  const last = rows.at(-1);
  return last?.cells[0] === 0x5b && STATUS_LINE.test(last.text);
}

function hasUpright({ rows, cols }: Grid, y: number): boolean {
  const row = rows[y];
  if (!row) return false;
  const { cells } = row;
  const end = Math.min(row.used, cols - MIN_COLS);
  for (let x = MIN_COLS; x < end; x++) if (cells[x] === 0x2502 || cells[x] === 0x2551) return true;
  return false;
}

function isUpright({ rows }: Grid, x: number, top: number, bottom: number): boolean {
  for (let y = top; y < bottom; y++) if (!UPRIGHT.has(rows[y]?.cells[x] ?? 0)) return false;
  return true;
}

function isLevel({ rows }: Grid, y: number, left: number, right: number): boolean {
  const cells = rows[y]?.cells;
  if (!cells || (cells[left] ?? 0) < 0x2500 || !LEVEL.has(cells[right - 1] ?? 0)) return false;
  for (let x = left; x < right; x++) if (cells[x] !== 0x2500 && !LEVEL.has(cells[x] ?? 0)) return false;
  return true;
}

function joinsBorder(grid: Grid, y: number, { left, top, right, bottom }: Area): boolean {
  const { cells } = grid.row(y);
  if (JOINS_RIGHT.has(cells[left - 1] ?? 0) || JOINS_LEFT.has(cells[right] ?? 0)) return true;
  for (let x = left; x < right; x++) {
    const cell = cells[x] ?? 0;
    if (cell === 0x2500) continue;
    if (JOINS_UP.has(cell) && isUpright(grid, x, top, y)) return true;
    if (JOINS_DOWN.has(cell) && isUpright(grid, x, y + 1, bottom)) return true;
  }
  return false;
}
