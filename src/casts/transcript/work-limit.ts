import { WatchmateError } from "../../support/errors.js";
import type { Screen, Wipe } from "../../terminal/screen.js";

const FREE_ROWS = 20_000_000;
const ROWS_PER_CHAR = 40;
/** Wrapping a screen anew costs about a row's look for each cell. An ordinary screen can be resized without end. */
const FREE_RESIZE_CELLS = 20_000;

/** A few bytes can ask for work on half a million cells. This refuses a recording that does little else. */
export class WorkLimit {
  private allowance = FREE_ROWS;

  earn(chars: number): void {
    this.allowance += chars * ROWS_PER_CHAR;
  }

  /** Charges for one look at the screen, or for a wipe of it. */
  spend({ grid: { rows, cols } }: Screen, wipe?: Wipe): void {
    this.allowance -= rows.length + (wipe === "resize" ? Math.max(0, rows.length * cols - FREE_RESIZE_CELLS) : 0);
    if (this.allowance >= 0) return;
    throw new WatchmateError(
      "too_large",
      `The recording clears or resizes its ${cols}x${rows.length} screen far more often than any program does.`,
      "Check that it is a real recording.",
    );
  }
}
