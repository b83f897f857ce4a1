import type { Frame } from "./frames.js";
import { cutIntoPieces, type Piece } from "./pieces.js";
import type { Change, Showing } from "./showing.js";

const NONE: Showing[] = [];
/** OpenCode 1.19 has no prompt sign. What marks its input is this bar, with the cursor behind it. */
const INPUT_BAR = /^ *┃ {1,2}\S/;
const SIDE_PANEL_SHARE = 0.55;

/** Follows each piece from frame to frame by its text, wherever it moves. */
export class Tracker {
  private texts: string[] = [];
  private lines: Showing[][] = [];
  private cursorLine = 0;
  private order = 0;

  /** Undefined when no piece came, went or moved. */
  follow(frame: Frame): Change | undefined {
    const { scrolledOut } = frame;
    const previousCursorLine = this.cursorLine;
    this.cursorLine = frame.cursorLine - scrolledOut;
    const changed: { line: number; pieces: readonly Piece[] }[] = [];
    const loose = new Map<string, Showing[]>();
    const { lines, texts } = this;
    for (let line = 0; line < Math.max(frame.lines.length, texts.length); line++) {
      const text = frame.lines[line] ?? "";
      if (text === texts[line]) continue;
      const pieces = cutIntoPieces(text);
      const before = lines[line] ?? NONE;
      if (pieces.length === before.length && pieces.every((piece, at) => piece.key === before[at]?.key)) {
        for (const [at, showing] of before.entries()) restyle(showing, pieces[at] ?? showing);
        lines[line] = before;
        continue;
      }
      for (const showing of before) {
        const alike = loose.get(showing.key);
        if (alike) alike.push(showing);
        else loose.set(showing.key, [showing]);
      }
      lines[line] = NONE;
      changed.push({ line, pieces });
    }
    lines.length = frame.lines.length;
    this.texts = frame.lines;
    if (changed.length === 0 && scrolledOut === 0) return undefined;

    const change: Change = { born: [], gone: [], scrolled: [], movedDown: 0, lines, previousCursorLine };
    const hasLeft = findScroll(changed, loose);
    for (const { line, pieces } of changed) {
      if (pieces.length === 0) continue;
      const row: Showing[] = [];
      let label: string | undefined;
      lines[line] = pieces.map((piece, at) => {
        const found = claim(loose.get(piece.key), line, hasLeft);
        const showing = found ?? this.create(piece, line, row, frame);
        if (found?.line !== line) row.push(showing);
        else if (at === 0) label = found.key;
        if (found && found.line < line) change.movedDown++;
        if (found) move(found, piece, line, frame.cursorLine);
        else {
          showing.label = label;
          if (line === frame.cursorLine && at === 0 && INPUT_BAR.test(frame.lines[line] ?? ""))
            showing.text = `> ${piece.text}`;
          change.born.push(showing);
        }
        return showing;
      });
    }
    for (const alike of loose.values())
      for (const showing of alike) (hasLeft(showing) ? change.scrolled : change.gone).push(showing);
    change.gone.sort((a, b) => a.line - b.line || a.offset - b.offset);
    if (scrolledOut > 0) this.dropScrolled(scrolledOut, change);
    return change;
  }

  private dropScrolled(count: number, change: Change): void {
    for (let line = 0; line < count; line++)
      for (const showing of this.lines[line] ?? NONE) change.scrolled.push(showing);
    this.texts = this.texts.slice(count);
    this.lines = this.lines.slice(count);
    for (const showings of this.lines) for (const showing of showings) showing.line -= count;
    for (const showing of change.gone) showing.line -= count;
    change.previousCursorLine -= count;
  }

  private create({ text, key, offset }: Piece, line: number, row: Showing[], { seconds, cols }: Frame): Showing {
    const farRight = offset % cols > cols * SIDE_PANEL_SHARE;
    const order = this.order++;
    return {
      text,
      key,
      offset,
      order,
      seconds,
      since: seconds,
      row,
      farRight,
      label: undefined,
      line,
      movedUp: false,
      typed: false,
      counts: false,
      fate: "open",
    };
  }
}

/** An indicator that blinks stays in the text, and a later one replaces it: a bullet may turn into a tick. */
function restyle(showing: Showing, piece: Piece): void {
  if (piece.text === piece.key) return;
  showing.text = piece.text;
  showing.offset = piece.offset;
}

/**
 * A full-screen program scrolls by redrawing. This finds the distance by which most text moved up, and returns a test
 * for the pieces that were thereby pushed over the top.
 */
function findScroll(
  changed: readonly { line: number; pieces: readonly Piece[] }[],
  loose: Map<string, Showing[]>,
): (showing: Showing) => boolean {
  const moves = new Map<number, { count: number; topLine: number }>();
  for (const { line, pieces } of loose.size > 0 ? changed : []) {
    for (const { key } of pieces) {
      const alike = loose.get(key);
      const distance = alike?.length === 1 ? (alike[0]?.line ?? line) - line : 0;
      if (distance <= 0) continue;
      const tally = moves.get(distance) ?? { count: 0, topLine: line };
      tally.count++;
      moves.set(distance, tally);
    }
  }
  const [distance, tally] = [...moves].sort((a, b) => b[1].count - a[1].count)[0] ?? [];
  const firstChanged = changed[0]?.line ?? 0;
  if (!distance || !tally || tally.count < 2 || firstChanged > MAX_HEADER_LINES) return () => false;
  return ({ line, farRight }) => line - distance < tally.topLine && !farRight;
}

/** Text that is pushed away further down than this did not leave at the top. */
const MAX_HEADER_LINES = 5;

/** Takes the earlier showing that a piece continues: the topmost that has not left. */
function claim(
  alike: Showing[] | undefined,
  line: number,
  hasLeft: (showing: Showing) => boolean,
): Showing | undefined {
  const at = alike?.findIndex((showing) => showing.line >= line || !hasLeft(showing)) ?? -1;
  return at < 0 ? undefined : alike?.splice(at, 1)[0];
}

function move(showing: Showing, piece: Piece, line: number, cursorLine: number): void {
  // A status bar under the input box moves up too, when a dialog closes.
  if (line < showing.line && line < cursorLine) showing.movedUp = true;
  showing.line = line;
  restyle(showing, piece);
}
