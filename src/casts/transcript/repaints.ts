import type { Frame } from "./frames.js";
import { essenceOf, isVerdict } from "./pieces.js";
import { type Change, type Exit, RecentMap, type Showing } from "./showing.js";

const FLICKER_SECONDS = 0.5;
const REDRAW_SECONDS = { clear: 0.3, switch: 0.3, resize: 1.5 };
const REMEMBERED_PIECES = 40_000;
const REWRAP_PIECES = 2000;

interface Past {
  order: number;
  exit: Exit;
  goneAt: number;
}

/** Tells text that is drawn again from text that happens again. */
export class Repaints {
  private readonly past = new RecentMap<Past>(REMEMBERED_PIECES);
  private recent: Showing[] = [];
  private redrawUntil = -1;
  private rewrapUntil = -1;
  /** The recent text without its line breaks, made when first needed after a resize. */
  private unwrapped: string | undefined;
  private resizedAtOrder = 0;

  /** Notes that a piece which the transcript holds has gone. */
  remember(showing: Showing, exit: Exit, seconds: number): void {
    const order = showing.fate === "repaint" ? (this.past.get(showing.key)?.order ?? showing.order) : showing.order;
    this.past.set(showing.key, { order, exit, goneAt: seconds });
  }

  noteWipe({ wipe, seconds }: Frame): void {
    if (!wipe) return;
    this.redrawUntil = Math.max(this.redrawUntil, seconds + REDRAW_SECONDS[wipe]);
    if (wipe !== "resize") return;
    this.rewrapUntil = seconds + REDRAW_SECONDS.resize;
    this.unwrapped = undefined;
    this.resizedAtOrder = this.recent.at(-1)?.order ?? -1;
  }

  /** Marks the newborn pieces that only show again what was shown before. */
  mark({ born, lines }: Change, frame: Frame): void {
    const firstBorn = born[0]?.order;
    if (firstBorn === undefined) return;
    let above: Showing | undefined;
    for (const showings of lines) {
      for (const showing of showings) {
        if (showing.order >= firstBorn && showing.fate === "open" && this.isRepaint(showing, above, frame))
          showing.fate = "repaint";
        if (!showing.farRight) above = showing;
      }
    }
    for (const showing of born) if (showing.fate === "open") this.recent.push(showing);
    if (this.recent.length > REWRAP_PIECES * 2) this.recent = this.recent.slice(-REWRAP_PIECES);
  }

  private isRepaint(showing: Showing, above: Showing | undefined, { seconds, alternate }: Frame): boolean {
    const past = this.past.get(showing.key);
    if (seconds <= this.rewrapUntil && (past || this.isRewrapped(showing))) return true;
    if (!past || showing.typed) return false;
    if (past.exit !== "scrolled") {
      if (seconds - past.goneAt <= FLICKER_SECONDS) return true;
      if (isVerdict(showing.key)) return false;
    }
    const redrawing = seconds <= this.redrawUntil;
    if (redrawing && past.exit === "scrolled") return true;
    // What happens again comes below newer text. What is scrolled back to, or uncovered, comes below older text.
    if (!above || above.fate === "repaint") return alternate || (redrawing && past.exit !== "wiped");
    return above.order < past.order && (alternate || past.exit === "erased");
  }

  private isRewrapped({ key }: Showing): boolean {
    this.unwrapped ??= essenceOf(
      this.recent
        .filter(({ fate, order }) => fate !== "dropped" && order <= this.resizedAtOrder)
        .map((showing) => showing.key)
        .join(""),
    );
    const essence = essenceOf(key);
    const half = essence.length >= 24 ? essence.length >> 1 : 0;
    return (
      essence !== "" && this.unwrapped.includes(essence.slice(0, half)) && this.unwrapped.includes(essence.slice(half))
    );
  }
}
