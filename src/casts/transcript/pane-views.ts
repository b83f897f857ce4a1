import type { Screen } from "../../terminal/screen.js";
import type { RowText } from "./join-rows.js";
import type { Area } from "./split-panes.js";

/** A row that has scrolled out, with the top of the region that it left. */
export interface ScrolledRow extends RowText {
  top: number;
}

/** The rows of one pane, and those that have scrolled out of it. `cursorY` is -1 when the cursor is elsewhere. */
interface PaneView {
  paneId: number;
  place: string;
  cols: number;
  above: ScrolledRow[];
  rows: readonly RowText[];
  cursorY: number;
}

/** A screen that is not split. `area` leaves out a status line. */
export function viewOfWhole({ grid, y }: Screen, area: Area | undefined, above: ScrolledRow[]): PaneView {
  const rows = area ? grid.rows.slice(0, area.bottom) : grid.rows;
  return { paneId: 0, place: "", cols: grid.cols, above, rows, cursorY: y < rows.length ? y : -1 };
}

export function viewsOfPanes({ grid, column, y }: Screen, areas: readonly Area[], scrolled: ScrolledRow[]): PaneView[] {
  return areas.map((area, index) => {
    const { left, top, right, bottom } = area;
    // Only a pane as wide as the screen can scroll or wrap. A multiplexer redraws the others.
    const isWide = right - left === grid.cols;
    const rows = grid.rows.slice(top, bottom);
    return {
      paneId: index === 0 ? 0 : top * grid.cols + left,
      place: placeOf(area, areas),
      cols: right - left,
      above: isWide ? scrolled.filter((row) => row.top >= top && row.top < bottom) : [],
      rows: isWide ? rows : rows.map((row) => ({ text: row.textBetween(left, right), wrapped: false })),
      cursorY: column >= left && column <= right && y >= top && y < bottom ? y - top : -1,
    };
  });
}

/** Where a pane lies among the others, such as "top left". */
function placeOf(area: Area, all: readonly Area[]): string {
  const side = (before: boolean, after: boolean, names: string[]): string =>
    names[Number(before) * 2 + Number(after)] ?? "";
  const upDown = side(
    all.some(({ bottom }) => bottom <= area.top),
    all.some(({ top }) => top >= area.bottom),
    ["", "top", "bottom", "middle"],
  );
  const leftRight = side(
    all.some(({ right }) => right <= area.left),
    all.some(({ left }) => left >= area.right),
    ["", "left", "right", "centre"],
  );
  return `${upDown} ${leftRight}`.trim();
}
