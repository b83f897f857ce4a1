import { EMPTY, FIRST_FREE_CELL, WIDE_TAIL, widthOf } from "../../terminal/characters.js";
import { print, putCell } from "../../terminal/print.js";
import type { CellRow } from "../../terminal/row.js";
import type { Screen } from "../../terminal/screen.js";
import { TextTerminal } from "../../terminal/terminal.js";
import { WorkLimit } from "../transcript/work-limit.js";
import type { Playback, PlaybackEvent } from "./playback.js";

/** Text, with the offset in the stream at which each of its units was printed, or -1 for blanks and borders. */
export interface TracedText {
  text: string;
  origins: number[];
  /** It is a stretch of the stream, and no screen. */
  isStream?: boolean;
}

/** Plays a stream on a terminal whose cells hold offsets in the stream, so what is on the screen leads back to its source. */
export class Tracer {
  readonly screen: Screen;
  private readonly terminal: TextTerminal;
  private readonly stream: string;
  private readonly work = new WorkLimit();
  private eventStart = 0;

  /** `beforeLoss` is called while text that is about to be lost is still there: a row, or else the whole screen. */
  constructor({ cols, rows, stream }: Playback, beforeLoss: (row?: CellRow) => void = () => {}) {
    this.stream = stream;
    this.terminal = new TextTerminal(
      cols,
      rows,
      {
        leaving: (row) => {
          this.work.scroll(row);
          beforeLoss(row);
        },
        beforeWipe: (wipe) => {
          this.work.spend(this.screen, wipe);
          beforeLoss();
        },
      },
      (screen, units, from, to) => this.print(screen, units, from, to),
    );
    this.screen = this.terminal.screen;
  }

  play(event: PlaybackEvent): void {
    if (event.code === "r") this.terminal.resize(event.size.cols, event.size.rows);
    if (event.code !== "o") return;
    this.eventStart = event.from;
    this.work.earn(event.to - event.from);
    this.terminal.write(this.stream.slice(event.from, event.to));
  }

  /** Appends some columns of a row, on a new line unless the row continues the one above. */
  read(row: CellRow, into: TracedText, left = 0, right = row.cells.length): void {
    const { cells } = row;
    const { origins } = into;
    const continues = row.wrapped && right - left === cells.length;
    let text = continues ? "" : "\n";
    if (!continues) origins.push(-1);
    for (let x = left; x < Math.min(right, row.used); x++) {
      const cell = cells[x] ?? EMPTY;
      if (cell === WIDE_TAIL) continue;
      const origin = cell >= FIRST_FREE_CELL ? cell - FIRST_FREE_CELL : -1;
      const character = origin < 0 ? this.screen.clusters.textOf(cell) : characterAt(this.stream, origin);
      text += character;
      for (let unit = 0; unit < character.length; unit++) origins.push(origin);
    }
    into.text += text;
  }

  private print(screen: Screen, units: Uint16Array, from: number, to: number): number {
    let at = from;
    for (; at < to; at++) {
      const unit = units[at] ?? 0;
      if (unit < 0x20 || (unit >= 0x7f && unit < 0xa0)) break;
      const origin = this.eventStart + at;
      const code = this.stream.codePointAt(origin) ?? 0;
      // Borders stay what they are, so that panes can be told apart.
      if (screen.charsets.lineDrawing || (code >= 0x2500 && code < 0x2580)) print(screen, units, at, at + 1);
      else if (code >> 11 !== 0x1b && widthOf(code) > 0) putCell(screen, FIRST_FREE_CELL + origin, widthOf(code));
    }
    return at;
  }
}

export function characterAt(stream: string, offset: number): string {
  const unit = stream.charCodeAt(offset);
  return unit >= 0xd800 && unit < 0xdc00 ? stream.slice(offset, offset + 2) : stream.charAt(offset);
}
