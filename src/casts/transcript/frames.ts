import type { Row } from "../../terminal/row.js";
import type { Screen, Wipe } from "../../terminal/screen.js";
import { Terminal } from "../../terminal/terminal.js";
import type { Size } from "../format/header.js";
import { WorkLimit } from "./work-limit.js";

/** One look at the screen. */
export interface Frame {
  seconds: number;
  /** The lines that scrolled out since the last look, then the screen's. A soft-wrapped line lies on its first row. */
  lines: string[];
  /** How many of `lines` have scrolled out. */
  scrolledOut: number;
  cols: number;
  alternate: boolean;
  /** The index in `lines` of the cursor's line. */
  cursorLine: number;
  /** What happened to the screen since the last look. */
  wipe: Wipe | undefined;
}

/** Output after a shorter pause belongs to the same drawing. */
const QUIET_SECONDS = 0.004;
const MAIN_SCREEN_INTERVAL_SECONDS = 0.15;
/** Output that never pauses, or an update that never ends, is looked at after this long or this much. */
const OVERDUE_SECONDS = 0.5;
const OVERDUE_CHARS = 65_536;
const MAX_WAITING_ROWS = 512;

/** Plays output on a terminal, and looks at it whenever a person could have read it. */
export class FrameSampler {
  private readonly terminal: Terminal;
  private readonly screen: Screen;
  private readonly work = new WorkLimit();
  private waiting: { text: string; wrapped: boolean }[] = [];
  private wipe: Wipe | undefined;
  private seconds = 0;
  private unseenSince = 0;
  private unseenChars = 0;
  private lookedAt = Number.NEGATIVE_INFINITY;

  constructor(
    size: Size,
    private readonly onFrame: (frame: Frame) => void,
  ) {
    this.terminal = new Terminal(size.cols, size.rows, {
      leaving: (row) => this.catchRow(row),
      beforeWipe: (wipe) => {
        this.work.spend(this.screen, wipe);
        this.look();
        if (this.wipe !== "resize") this.wipe = wipe;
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

  resize(seconds: number, { cols, rows }: Size): void {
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
    return next - this.seconds >= QUIET_SECONDS && (alternate || next - this.lookedAt >= MAIN_SCREEN_INTERVAL_SECONDS);
  }

  private catchRow({ text, wrapped }: Row): void {
    // The row is still on the screen, so a look now sees it there.
    if (this.waiting.length >= MAX_WAITING_ROWS) this.look();
    this.waiting.push({ text, wrapped });
  }

  private look(): void {
    const { screen, waiting } = this;
    const { rows, cols } = screen.grid;
    this.work.spend(screen);
    const lines: string[] = [];
    let lineStart = 0;
    const add = (text: string, wrapped: boolean): void => {
      if (wrapped && lines.length > 0) {
        lines[lineStart] += text;
        lines.push("");
      } else lineStart = lines.push(text) - 1;
    };
    for (const row of waiting) add(row.text, row.wrapped);
    // A line that has only partly scrolled out stays whole until its last row has gone.
    const straddles = rows[0]?.wrapped === true && waiting.length - lineStart < MAX_WAITING_ROWS / 2;
    const scrolledOut = straddles ? lineStart : waiting.length;
    let cursorLine = 0;
    for (let y = 0; y < rows.length; y++) {
      const row = screen.grid.row(y);
      add(row.text, row.wrapped && (y > 0 || straddles));
      if (y === screen.y) cursorLine = lineStart;
    }
    if (scrolledOut > 0) this.waiting = waiting.slice(scrolledOut);
    const { seconds, wipe } = this;
    this.onFrame({ seconds, lines, scrolledOut, cols, alternate: screen.alternate, cursorLine, wipe });
    this.wipe = undefined;
    this.lookedAt = this.unseenSince = seconds;
    this.unseenChars = 0;
  }
}
