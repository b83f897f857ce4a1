import { LRUCache } from "lru-cache";
import type { Looks } from "../looks.js";
import type { Frame } from "./frames.js";
import { findInputBox } from "./input-box.js";
import { InterfaceText } from "./interface-text.js";
import { isVerdict, shapeOf } from "./pieces.js";
import { RedrawMatcher } from "./redraw-matcher.js";
import { Repaints } from "./repaints.js";
import { type Exit, RecentMap, type ShownPiece } from "./shown-piece.js";
import { PieceTracker } from "./tracker.js";
import { UnsentInput } from "./unsent-input.js";

const READABLE_SECONDS = 0.3;
const COUNTER_SECONDS = 2.5;
/** When this many pieces wait behind one that stays on the screen, it is judged without waiting for it to go. */
const MAX_WAITING = 4000;
/** What stays put at the start of a line belongs to it when it is this short, or scrolls away with it. */
const MAX_GUTTER_CHARS = 8;
const MIN_PAGE_PIECES = 8;

const MAX_PANES = 64;
const MOVE_SECONDS = 0.1;

interface PaneReader {
  tracker: PieceTracker;
  redraws: RedrawMatcher;
  repaints: Repaints;
  input: UnsentInput;
}

/** Decides from each piece's life on the screen whether it belongs in the transcript, and passes those on in order. */
export class Lifetimes {
  private readonly panes = new LRUCache<number, PaneReader>({ max: MAX_PANES });
  private readonly interfaceText: InterfaceText;
  /** Interface text: what was overwritten where it stood, and the shapes of what counted. */
  private readonly overwritten = new RecentMap<true>(8000);
  private readonly counters = new RecentMap<true>(8000);
  /** What all panes showed when they were last rearranged. It may come back in another pane. */
  private rearranged = { seconds: -1, keys: new Set<string>() };
  private waiting: ShownPiece[] = [];
  private seconds = 0;

  constructor(
    private readonly looks: Looks,
    private readonly onKept: (shownPieces: ShownPiece[]) => void,
  ) {
    this.interfaceText = new InterfaceText(looks);
  }

  see(frame: Frame): void {
    this.seconds = frame.seconds;
    if (frame.rearranged && this.rearranged.seconds !== frame.seconds) {
      const keys = new Set([...this.panes.values()].flatMap(({ tracker }) => tracker.keys()));
      this.rearranged = { seconds: frame.seconds, keys };
    }
    let pane = this.panes.get(frame.paneId);
    if (!pane) {
      pane = {
        tracker: new PieceTracker(),
        redraws: new RedrawMatcher(),
        repaints: new Repaints(),
        input: new UnsentInput(),
      };
      this.panes.set(frame.paneId, pane);
    }
    const { tracker, redraws, repaints, input } = pane;
    repaints.noteWipe(frame);
    const change = tracker.follow(frame);
    if (!change) return;
    const { added, gone, scrolled, lines } = change;
    const box = findInputBox(frame, this.looks.inputRow);
    this.interfaceText.mark(added, box, frame);
    input.follow(change, box, frame);
    const counted = repaints.isRewrapping(frame) ? new Set() : redraws.settle(change, frame);
    // When nearly everything is replaced at once a page was turned, even if the new lines look like the old.
    const turned =
      gone.length >= MIN_PAGE_PIECES &&
      gone.length > 3 * (lines.reduce((sum, line) => sum + line.length, 0) - added.length);
    const exit = frame.wipe || turned ? "wiped" : "erased";
    // What a full-screen program pages away from is still in its history, as if it had scrolled off.
    const paged = frame.alternate && !frame.wipe && (turned || change.movedDown >= MIN_PAGE_PIECES);
    for (const shown of gone) {
      if (this.close(shown, exit, !turned && counted.has(shown)))
        repaints.remember(shown, paged ? "scrolled" : exit, this.seconds);
    }
    if (frame.seconds - this.rearranged.seconds <= MOVE_SECONDS)
      for (const shown of added) if (this.rearranged.keys.has(shown.key)) shown.status = "repaint";
    repaints.mark(change, frame);
    for (const shown of scrolled)
      if (this.close(shown, "scrolled", false)) repaints.remember(shown, "scrolled", this.seconds);
    // Most pieces are drafts or spinners, which need not wait.
    while (this.waiting.at(-1)?.status === "dropped") this.waiting.pop();
    for (const shown of added) if (shown.status !== "repaint" && shown.role !== "interface") this.waiting.push(shown);
    if (this.waiting.length > MAX_WAITING * 2) this.release(this.waiting.length - MAX_WAITING);
  }

  end(): void {
    this.release(this.waiting.length);
  }

  /** Settles the status of a piece that has gone, and tells whether the transcript holds its text. */
  private close(shown: ShownPiece, exit: Exit, counted: boolean): boolean {
    if (shown.role === "footer" && exit === "scrolled") shown.role = "content";
    if (shown.role !== "content") shown.status = "dropped";
    if (shown.status === "open") {
      const kept = exit === "scrolled" || (counted ? this.keepsCount(shown) : this.keeps(shown, exit));
      shown.status = kept ? "kept" : "dropped";
    }
    if (exit === "scrolled") {
      shown.movedUp = true;
      shown.unsent = false;
    } else if ((shown.label?.length ?? 0) > MAX_GUTTER_CHARS) shown.label = undefined;
    return shown.status !== "dropped";
  }

  /** Of a counter's states before its last, only the first that lasted is kept, and each lasting verdict. */
  private keepsCount(shown: ShownPiece): boolean {
    if (this.seconds - shown.seconds < COUNTER_SECONDS) return false;
    return isFirst(this.counters, shapeOf(shown)) || isVerdict(shown.key);
  }

  private keeps(shown: ShownPiece, exit: Exit): boolean {
    const { key, since, movedUp, typed, counts } = shown;
    const identity = counts ? shapeOf(shown) : key;
    if (exit === "wiped") return movedUp || !this.overwritten.get(identity) || isVerdict(key);
    if (this.seconds - since < READABLE_SECONDS && !movedUp) return false;
    return isFirst(this.overwritten, identity) || (movedUp && !counts) || typed || isVerdict(key);
  }

  /** Passes on the first `count` waiting pieces, and the rest of the last one's frame. */
  private release(count: number): void {
    let end = count;
    while (
      end < count + MAX_WAITING &&
      end < this.waiting.length &&
      this.waiting[end]?.seconds === this.waiting[count - 1]?.seconds
    )
      end++;
    const released = this.waiting.splice(0, end);
    for (const shown of released) {
      if (shown.status === "open")
        shown.status = shown.role === "content" && this.keeps(shown, "wiped") ? "kept" : "dropped";
    }
    this.onKept(released.filter(({ status }) => status === "kept"));
  }
}

function isFirst(seen: RecentMap<true>, shape: string): boolean {
  const first = !seen.get(shape);
  seen.set(shape, true);
  return first;
}
