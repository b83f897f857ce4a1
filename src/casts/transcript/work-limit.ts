import type { Screen, Wipe } from "../../terminal/screen.js";
import { WatchmateError } from "../../text/errors.js";

const FREE_ROWS = 20_000_000;
const ROWS_PER_CHAR = 40;
/** The cost of wrapping a screen anew. A 120x40 one can be resized 8,000 times, and once more for each 60 characters. */
const RESIZE_ROWS_PER_CELL = 0.5;

/** A few bytes can ask for work on half a million cells. This refuses a recording that does little else. */
export class WorkLimit {
  private allowance = FREE_ROWS;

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
