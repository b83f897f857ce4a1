import type { CellRow } from "../../terminal/row.js";
import type { Screen, Wipe } from "../../terminal/screen.js";
import { WatchmateError } from "../../text/errors.js";

const FREE_ROWS = 20_000_000;
const FREE_BLANK_ROWS = 2_000_000;
const BLANK_ROWS_PER_TEXT_ROW = 100;
const ROWS_PER_CHAR = 40;
/** The cost of wrapping a screen anew. A 120x40 one can be resized 8,000 times, and once more for each 60 characters. */
const RESIZE_ROWS_PER_CELL = 0.5;

/** A few bytes can ask for work on half a million cells. This refuses a recording that does little else. */
export class WorkLimit {
  private allowance = FREE_ROWS;

  private blankRowsLeft = FREE_BLANK_ROWS;

  /** Notes a row that scrolls off. */
  scroll({ used }: CellRow): void {
    this.blankRowsLeft += used > 0 ? BLANK_ROWS_PER_TEXT_ROW : -1;
    if (this.blankRowsLeft >= 0) return;
    throw new WatchmateError(
      "too_large",
      "The recording prints millions of blank lines and little else.",
      "Check that it is a real recording.",
    );
  }

  earn(chars: number): void {
    this.allowance += chars * ROWS_PER_CHAR;
  }

  /** Charges for one look at the screen, or for a wipe of it. */
  spend({ grid: { rows, cols } }: Screen, wipe?: Wipe): void {
    this.allowance -= rows.length + (wipe === "resize" ? rows.length * cols * RESIZE_ROWS_PER_CELL : 0);
    if (this.allowance >= 0) return;
    throw new WatchmateError(
      "too_large",
      `The recording clears or resizes its ${cols}x${rows.length} screen far more often than any program does.`,
      "Check that it is a real recording.",
    );
  }
}
