import type { CellRow } from "../../terminal/row.js";
import type { Screen, Wipe } from "../../terminal/screen.js";
import { TextTerminal } from "../../terminal/terminal.js";
import type { ScreenSize } from "../format/header.js";
import { joinRows } from "./join-rows.js";
import { type ScrolledRow, viewOfWhole, viewsOfPanes } from "./pane-views.js";
import { type Area, SplitPanes } from "./split-panes.js";
import { WorkLimit } from "./work-limit.js";

/** One look at the screen, or at one pane of a multiplexer on it. */
export interface Frame {
  /** Stays the same for a pane while its top left corner does. */
  paneId: number;
  /** Where the pane lies, such as "right". Empty while the screen is not split. */
  place: string;
  seconds: number;
  /** The lines that scrolled out since the last look, then the screen's. A soft-wrapped line lies on its first row. */
  lines: string[];
  /** How many of `lines` have scrolled out. */
  scrolledOut: number;
  cols: number;
  alternate: boolean;
  /** The index in `lines` of the cursor's line, or -1 when it is in another pane. */
  cursorLine: number;
  cursorShown: boolean;
  /** What happened to the screen since the last look. */
  wipe: Wipe | undefined;
  /** Panes were opened, closed or resized since the last look. */
  rearranged: boolean;
  /** The program is drawing rows again that have scrolled out: its live area is taller than the screen. */
  redrawsAbove: boolean;
}

/** Output after a shorter pause belongs to the same drawing. */
const QUIET_SECONDS = 0.004;
const MAIN_SCREEN_INTERVAL_SECONDS = 0.15;
/** Nothing scrolls off the alternate screen, so it is looked at more often. */
const ALTERNATE_SCREEN_INTERVAL_SECONDS = 0.1;
/** Output that never pauses, or an update that never ends, is looked at after this long or this much. */
const OVERDUE_SECONDS = 0.5;
const OVERDUE_CHARS = 65_536;
const MAX_WAITING_ROWS = 512;

/** Plays output on a terminal, and looks at it whenever a person could have read it. */
export class FrameSampler {
  private readonly terminal: TextTerminal;
  private readonly screen: Screen;
  private readonly work = new WorkLimit();
  private readonly panes = new SplitPanes();
  /** The panes at the last look, when there was more than one. */
  private areas: Area[] | undefined;
  private waiting: ScrolledRow[] = [];
  private redrawsAbove = false;
  private wipe: Wipe | undefined;
  private seconds = 0;
  private unseenSince = 0;
  private unseenChars = 0;
  private lookedAt = Number.NEGATIVE_INFINITY;

  constructor(
    size: ScreenSize,
    private readonly onFrame: (frame: Frame) => void,
  ) {
    this.terminal = new TextTerminal(size.cols, size.rows, {
      leaving: (row) => {
        this.work.scroll(row);
        this.catchRow(row);
      },
      beforeWipe: (wipe) => {
        this.work.spend(this.screen, wipe);
        if (this.screen.alternate) this.panes.noteScroll(this.screen.grid);
        this.look();
        if (this.wipe !== "resize") this.wipe = wipe;
      },
      reachesAbove: (rows) => {
        // A program that erases upwards row by row means to erase these too.
        if (rows === 1 && this.screen.row.used === 0) this.waiting.pop();
        this.redrawsAbove = true;
      },
    });
    this.screen = this.terminal.screen;
  }

  write(seconds: number, output: string): void {
    this.advance(seconds);
    this.unseenChars += output.length;
    this.work.earn(output.length);
    this.terminal.write(output);
    // A wipe within the output has looked already, and what followed it is still unseen.
    this.unseenChars ||= 1;
  }

  resize(seconds: number, { cols, rows }: ScreenSize): void {
    if (this.unseenChars > 0) this.look();
    this.advance(seconds);
    this.terminal.resize(cols, rows);
    this.unseenChars ||= 1;
  }

  end(): void {
    this.look();
  }

  private advance(seconds: number): void {
    if (this.unseenChars > 0 && this.isWorthALook(seconds)) this.look();
    if (this.unseenChars === 0) this.unseenSince = seconds;
    this.seconds = seconds;
  }

  private isWorthALook(next: number): boolean {
    const { synchronized, alternate } = this.screen;
    if (next - this.unseenSince >= OVERDUE_SECONDS * (synchronized ? 2 : 1)) return true;
    if (synchronized) return false;
    if (this.unseenChars >= OVERDUE_CHARS) return true;
    return (
      next - this.seconds >= QUIET_SECONDS &&
      next - this.lookedAt >= (alternate ? ALTERNATE_SCREEN_INTERVAL_SECONDS : MAIN_SCREEN_INTERVAL_SECONDS)
    );
  }

  private catchRow({ text, wrapped }: CellRow): void {
    // The row is still on the screen, so a look now sees it there.
    if (this.waiting.length >= MAX_WAITING_ROWS) this.look();
    const { grid, alternate } = this.screen;
    if (alternate) this.panes.noteScroll(grid);
    this.waiting.push({ text, wrapped, top: grid.top });
  }

  private look(): void {
    const { screen, waiting, seconds, wipe, redrawsAbove } = this;
    const { grid, alternate, cursorShown } = screen;
    this.work.spend(screen);
    const areas = alternate ? this.panes.find(grid) : undefined;
    const before = this.areas;
    this.areas = areas && areas.length > 1 ? areas : undefined;
    const rearranged = this.areas !== before && JSON.stringify(this.areas) !== JSON.stringify(before);
    this.waiting = [];
    const views = this.areas ? viewsOfPanes(screen, this.areas, waiting) : [viewOfWhole(screen, areas?.[0], waiting)];
    for (const { paneId, place, cols, above, rows, cursorY } of views) {
      const { lines, scrolledOut, cursorLine } = joinRows(above, rows, cursorY);
      if (scrolledOut < above.length) this.waiting.push(...above.slice(scrolledOut));
      this.onFrame({
        paneId,
        place,
        seconds,
        lines,
        scrolledOut,
        cols,
        alternate,
        cursorLine,
        cursorShown: cursorShown && cursorY >= 0,
        wipe: rearranged && wipe !== "switch" ? "resize" : wipe,
        rearranged,
        redrawsAbove,
      });
    }
    this.wipe = undefined;
    this.redrawsAbove = false;
    this.lookedAt = this.unseenSince = seconds;
    this.unseenChars = 0;
  }
}
