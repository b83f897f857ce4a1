import { WatchmateError } from "../../support/errors.js";
import type { Screen, Wipe } from "../../terminal/screen.js";

const FREE_ROWS = 50_000_000;
const ROWS_PER_CHAR = 40;
/** What making a new screen costs, as rows looked at. */
const NEW_ROW_COST = 40;
const CELLS_PER_ROW_COST = 4;

/** A few bytes can ask for a new screen of half a million cells. This refuses a recording that does little else. */
export class WorkLimit {
  private allowance = FREE_ROWS;

  earn(chars: number): void {
    this.allowance += chars * ROWS_PER_CHAR;
  }

  /** Charges for one look at the screen, or for a wipe of it. */
  spend({ grid: { rows, cols } }: Screen, wipe?: Wipe): void {
    this.allowance -= rows.length * (wipe ? NEW_ROW_COST + (wipe === "resize" ? cols : cols / CELLS_PER_ROW_COST) : 1);
    if (this.allowance >= 0) return;
    throw new WatchmateError(
      "too_large",
      `The recording clears or resizes its ${cols}x${rows.length} screen far more often than any program does.`,
      "Check that it is a real recording.",
    );
  }
}
