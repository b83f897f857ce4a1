import type { Frame } from "./frames.js";
import { isVerdict } from "./pieces.js";
import { RecentText } from "./recent-text.js";
import { type Change, type Exit, RecentMap, type ShownPiece } from "./shown-piece.js";

const FLICKER_SECONDS = 0.5;
const REDRAW_SECONDS = { clear: 0.3, switch: 0.3, resize: 1.5 };
const MIN_REDRAW_PIECES = 8;
const MAX_TOLERATED = 2;
const REMEMBERED_PIECES = 40_000;
/** A full-screen program may pin a title or the prompt above what it scrolls. */
const HEADER_LINES = 2;
/** A program that erased something this recently is one that redraws, not one that only prints. */
const REDRAWING_SECONDS = 3;

/** The start of a prompt, a message or a tool call. */
const HEADING = /^[●⏺•✦◆>❯›] .{15}/;

interface Past {
  /** The order of its latest appearance in the transcript, and of its first. */
  order: number;
  firstOrder: number;
  exit: Exit;
  goneAt: number;
}

/** Tells text that is drawn again from text that happens again. */
export class Repaints {
  private readonly past = new RecentMap<Past>(REMEMBERED_PIECES);
  private readonly recent = new RecentText();
  private redrawUntil = -1;
  private rewrapUntil = -1;
  private erasedManyAt = Number.NEGATIVE_INFINITY;
  private erasedAt = Number.NEGATIVE_INFINITY;

  /** Notes that a piece which the transcript holds has gone. */
  remember(shown: ShownPiece, exit: Exit, seconds: number): void {
    const past = this.past.get(shown.key);
    const order = shown.status === "repaint" ? (past?.order ?? shown.order) : shown.order;
    this.past.set(shown.key, { order, firstOrder: past?.firstOrder ?? order, exit, goneAt: seconds });
  }

  noteWipe({ wipe, seconds, redrawsAbove }: Frame): void {
    if (redrawsAbove) this.redrawUntil = Math.max(this.redrawUntil, seconds + REDRAW_SECONDS.clear);
    if (!wipe) return;
    this.redrawUntil = Math.max(this.redrawUntil, seconds + REDRAW_SECONDS[wipe]);
    if (wipe !== "resize") return;
    this.rewrapUntil = seconds + REDRAW_SECONDS.resize;
    this.recent.noteResize(seconds);
  }

  /** The screen was resized a moment ago, so lines that come and go are only being wrapped anew. */
  isRewrapping({ seconds }: Frame): boolean {
    return seconds <= this.rewrapUntil;
  }

  /** Marks the new pieces that only show again what was shown before. */
  mark(change: Change, frame: Frame): void {
    const { added, gone } = change;
    if (gone.some(({ typed }) => !typed)) this.erasedAt = frame.seconds;
    this.recent.noteGone(gone, frame.seconds);
    // Erasing many rows one by one is a clear by other means.
    if (gone.length >= MIN_REDRAW_PIECES && !frame.alternate) this.erasedManyAt = frame.seconds;
    if (added.length === 0) return;
    this.markAdded(change, frame);
    this.recent.add(added);
  }

  private markAdded({ added, lines }: Change, frame: Frame): void {
    const firstAdded = added[0]?.order ?? 0;
    let above: ShownPiece | undefined;
    let previous: ShownPiece | undefined;
    let tolerated = 0;
    const redrawing = frame.seconds <= this.redrawUntil && !this.isRewrapping(frame);
    let newestHeading = -1;
    const firstLine = redrawing ? 0 : nearestAbove(lines, (added[0]?.line ?? 0) + frame.scrolledOut);
    const lastLine = (added.at(-1)?.line ?? 0) + frame.scrolledOut;
    for (let line = firstLine; line <= lastLine; line++) {
      for (const shown of lines[line] ?? []) {
        const isNew = shown.order >= firstAdded;
        const isHeading = redrawing && shown.offset <= 1 && shown.text !== shown.key && HEADING.test(shown.text);
        const past = isHeading || (isNew && newestHeading >= 0) ? this.past.get(shown.key) : undefined;
        // Even in a redraw, text that stands below a message which came after it has happened again.
        const recurs = past?.exit === "scrolled" && past.order < newestHeading;
        if (isNew && !recurs && this.isRepaint(shown, above, previous, frame)) shown.status = "repaint";
        if (isHeading && (past || shown.status !== "repaint"))
          newestHeading = Math.max(newestHeading, past?.firstOrder ?? shown.order);
        if (!shown.farRight) previous = shown;
        if (shown.farRight || (frame.alternate && line < HEADER_LINES)) continue;
        // A changed line or two do not end a page that is being restored.
        const restoring = !above || (above.status === "repaint" && above.order >= firstAdded);
        tolerated = restoring && isNew && shown.status === "open" ? tolerated + 1 : 0;
        if (tolerated === 0 || tolerated > MAX_TOLERATED) above = shown;
      }
    }
  }

  /** `previous` is the piece before it on the screen, and `above` the one that tells its place in history. */
  private isRepaint(
    shown: ShownPiece,
    above: ShownPiece | undefined,
    previous: ShownPiece | undefined,
    frame: Frame,
  ): boolean {
    const { seconds, alternate } = frame;
    const past = this.past.get(shown.key);
    if (this.isRewrapping(frame) && (past || this.recent.heldAtResize(shown.key))) return true;
    if (shown.typed) return false;
    if (!past) {
      // What grew out of new text is new.
      const redraws = shown.since === seconds && (alternate || seconds - this.erasedAt <= REDRAWING_SECONDS);
      return (
        redraws && frame.scrolledOut < 100 && this.recent.holdsRewrapped(shown, previous?.status === "repaint", frame)
      );
    }
    // The main screen comes back as it was left.
    if (frame.wipe === "switch" && !alternate && past.exit === "wiped") return true;
    if (past.exit !== "scrolled") {
      if (seconds - past.goneAt <= FLICKER_SECONDS) return true;
      if (isVerdict(shown.key)) return false;
    }
    const redrawing = seconds <= this.redrawUntil;
    if (redrawing && past.exit === "scrolled") return true;
    // What happens again comes below newer text. What is scrolled back to, or uncovered, comes below older text.
    if (!above || above.status === "repaint")
      return alternate || ((redrawing || seconds === this.erasedManyAt) && past.exit !== "wiped");
    return above.order < past.order && (alternate || past.exit !== "wiped");
  }
}

/** The nearest line above that starts outside a side panel. Without a redraw, nothing further up bears on new text. */
function nearestAbove(lines: Change["lines"], line: number): number {
  let at = line - 1;
  while (at > 0 && (lines[at]?.[0]?.farRight ?? true)) at--;
  return Math.max(0, at);
}
