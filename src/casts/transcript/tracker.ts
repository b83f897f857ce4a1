import type { Frame } from "./frames.js";
import { type ChangedLine, LoosePieces } from "./loose.js";
import { cutIntoPieces, type RowPiece } from "./pieces.js";
import type { Change, ShownPiece } from "./shown-piece.js";

const NONE: ShownPiece[] = [];
const SIDE_PANEL_SHARE = 0.55;

/** Follows each piece from frame to frame by its text, wherever it moves. */
export class PieceTracker {
  private texts: string[] = [];
  private lines: ShownPiece[][] = [];
  /** The pieces of each text. A line that has only moved need not be cut again. */
  private cuts: (readonly RowPiece[])[] = [];
  private cursorLine = 0;
  private order = 0;

  /** The keys of the pieces that are on the screen. */
  keys(): string[] {
    return this.lines.flat().map(({ key }) => key);
  }

  /** Undefined when no piece came, went or moved. */
  follow(frame: Frame): Change | undefined {
    const { scrolledOut } = frame;
    const previousCursorLine = this.cursorLine;
    this.cursorLine = frame.cursorLine - scrolledOut;
    const changed = this.findChanged(frame.lines);
    if (changed.length === 0 && scrolledOut === 0) return undefined;

    const { lines } = this;
    const loose = new LoosePieces();
    for (const { line } of changed) for (const shown of lines[line] ?? NONE) loose.add(shown);
    loose.findScroll(changed);
    const change: Change = { added: [], gone: [], scrolled: [], movedDown: 0, lines, previousCursorLine };
    for (const line of changed)
      lines[line.line] = line.pieces.length === 0 ? NONE : this.fill(line, loose, frame, change);
    for (const shown of loose.unclaimed()) (loose.hasLeft(shown) ? change.scrolled : change.gone).push(shown);
    if (scrolledOut > 0) this.dropScrolled(scrolledOut, change);
    return change;
  }

  private findChanged(texts: string[]): ChangedLine[] {
    const { lines, cuts } = this;
    // Lines beyond the shorter of the two frames count as blank.
    while (texts.length < lines.length) texts.push("");
    while (lines.length < texts.length) {
      lines.push(NONE);
      cuts.push(NONE);
      this.texts.push("");
    }
    const changed: ChangedLine[] = [];
    let newCuts = cuts;
    let shift = 0;
    for (let line = 0; line < texts.length; line++) {
      const text = texts[line] ?? "";
      if (text === this.texts[line]) continue;
      const from = text === "" ? -1 : findNear(this.texts, text, line, shift);
      if (from >= 0) shift = from - line;
      const pieces = (from >= 0 && cuts[from]) || cutIntoPieces(text);
      if (newCuts === cuts) newCuts = cuts.slice();
      newCuts[line] = pieces;
      const before = lines[line] ?? NONE;
      if (!haveSameKeys(pieces, before)) changed.push({ line, pieces });
      else for (let at = 0; at < before.length; at++) restyle(before[at], pieces[at]);
    }
    this.texts = texts;
    this.cuts = newCuts;
    return changed;
  }

  private fill({ line, pieces }: ChangedLine, loose: LoosePieces, frame: Frame, change: Change): ShownPiece[] {
    const row: ShownPiece[] = [];
    const filled: ShownPiece[] = [];
    let label: string | undefined;
    for (const piece of pieces) {
      const found = loose.claim(piece, line);
      const shown = found ?? create(piece, this.order++, line, row, frame);
      if (found?.line !== line) row.push(shown);
      else if (filled.length === 0) label = found.key;
      if (found) {
        if (line > found.line) change.movedDown++;
        // A status bar under the input box moves up too, when a dialog closes.
        if (line < found.line && (line < frame.cursorLine || frame.cursorLine < 0)) found.movedUp = true;
        if (found.role === "footer" && line < found.line && frame.cursorShown && line < frame.cursorLine)
          found.role = "content";
        found.line = line;
        restyle(found, piece);
      } else {
        shown.label = label;
        change.added.push(shown);
      }
      filled.push(shown);
    }
    return filled;
  }

  private dropScrolled(count: number, change: Change): void {
    for (let line = 0; line < count; line++)
      for (const shown of this.lines[line] ?? NONE) {
        shown.line -= count;
        change.scrolled.push(shown);
      }
    this.texts = this.texts.slice(count);
    this.lines = this.lines.slice(count);
    this.cuts = this.cuts.slice(count);
    for (const shownPieces of this.lines) for (const shown of shownPieces) shown.line -= count;
    for (const shown of change.gone) shown.line -= count;
    change.previousCursorLine -= count;
  }
}

function haveSameKeys(pieces: readonly RowPiece[], before: readonly ShownPiece[]): boolean {
  if (pieces.length !== before.length) return false;
  for (let at = 0; at < pieces.length; at++) if (pieces[at]?.key !== before[at]?.key) return false;
  return true;
}

const SEARCHED_LINES = 8;

/** Where a text was in the frame before, or -1. It has most likely moved as far as the line above it. */
function findNear(texts: readonly string[], text: string, line: number, shift: number): number {
  if (line + shift >= 0 && line + shift < texts.length && texts[line + shift] === text) return line + shift;
  const end = Math.min(texts.length, line + SEARCHED_LINES);
  for (let at = Math.max(0, line - SEARCHED_LINES); at < end; at++) if (texts[at] === text) return at;
  return -1;
}

function create(
  { text, key, offset }: RowPiece,
  order: number,
  line: number,
  row: ShownPiece[],
  { seconds, cols, place }: Frame,
): ShownPiece {
  const farRight = offset % cols > cols * SIDE_PANEL_SHARE;
  return {
    text,
    key,
    offset,
    order,
    seconds,
    since: seconds,
    place,
    role: "content",
    row,
    farRight,
    label: undefined,
    line,
    movedUp: false,
    typed: false,
    unsent: undefined,
    counts: false,
    shape: undefined,
    status: "open",
  };
}

/** An indicator that blinks stays in the text, and a later one replaces it: a bullet may turn into a tick. */
function restyle(shown: ShownPiece | undefined, piece: RowPiece | undefined): void {
  if (!shown || !piece || piece.text === piece.key) return;
  shown.text = piece.text;
  shown.offset = piece.offset;
}
