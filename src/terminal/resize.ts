import { EMPTY, WIDE_TAIL } from "./characters.js";
import type { Grid } from "./grid.js";
import type { CellRow } from "./row.js";

export interface Resize {
  cols: number;
  height: number;
  cursorY: number;
  /** Wrap long lines anew, as terminals do on the main screen. Otherwise rows are cut. */
  reflow: boolean;
  leaving: (row: CellRow) => void;
}

/** Gives a grid a new size, and returns the cursor's new row. Rows that no longer fit leave at the top. */
export function resizeGrid(grid: Grid, { cols, height, cursorY, reflow, leaving }: Resize): number {
  let y = cursorY;
  if (cols !== grid.cols) {
    grid.cols = cols;
    const rows: CellRow[] = [];
    let oldY = 0;
    for (const line of logicalLines(grid.rows)) {
      // The program redraws the cursor's line itself, and counts on its rows staying as they were.
      const holdsCursor = cursorY >= oldY && cursorY < oldY + line.length;
      if (holdsCursor) y = rows.length + cursorY - oldY;
      for (const row of reflow && !holdsCursor ? rewrap(line, grid) : line.map((old) => cut(old, grid))) rows.push(row);
      oldY += line.length;
    }
    grid.rows = rows;
  }
  grid.rows.length = Math.min(grid.rows.length, Math.max(height, y + 1));
  for (const row of grid.rows.splice(0, Math.max(0, grid.rows.length - height))) {
    leaving(row);
    y--;
  }
  while (grid.rows.length < height) grid.rows.push(grid.newRow());
  grid.resetRegion();
  return y;
}

function logicalLines(rows: readonly CellRow[]): CellRow[][] {
  const lines: CellRow[][] = [];
  for (const row of rows) {
    const open = row.wrapped ? lines.at(-1) : undefined;
    if (open) open.push(row);
    else lines.push([row]);
  }
  return lines;
}

function cut(old: CellRow, grid: Grid): CellRow {
  const row = grid.newRow().load(old.cells.subarray(0, old.used));
  row.wrapped = old.wrapped;
  return row;
}

function rewrap(line: readonly CellRow[], grid: Grid): CellRow[] {
  const cells: number[] = [];
  for (const row of line) for (let x = 0; x < row.used; x++) cells.push(row.cells[x] ?? EMPTY);
  while (cells.at(-1) === EMPTY) cells.pop();
  const rows: CellRow[] = [];
  for (let from = 0; from < cells.length || rows.length === 0; ) {
    const to = from + grid.cols - (cells[from + grid.cols] === WIDE_TAIL ? 1 : 0);
    const row = grid.newRow().load(cells.slice(from, to));
    row.wrapped = from > 0 || line[0]?.wrapped === true;
    rows.push(row);
    from = to;
  }
  return rows;
}
