import type { Frame } from "./frames.js";
import { alphanumerics, isVerdict } from "./pieces.js";
import type { ShownPiece } from "./shown-piece.js";

const RESIZE_PIECES = 1000;
const DRAG_SECONDS = 0.5;
const NEAR_PIECES = 150;
/** Shorter text is found within other text by chance. */
const MIN_COMPARED_CHARS = 20;
/** Beside a side panel, a full row takes about this share of the screen. */
const WRAP_SHARE = 0.6;
const MOVE_SECONDS = 1.5;
const MAX_ERASURES = 31;
const DIFF_LINE = /^(?:\d+ )?[+-]/;

interface RecentPiece {
  shown: ShownPiece;
  letters: string | undefined;
}

/** The latest text without its line breaks, to recognise it when a program wraps it differently. */
export class RecentText {
  private entries: RecentPiece[] = [];
  private near: { text: string; starts: number[] } | undefined;
  private resizedAt = Number.NEGATIVE_INFINITY;
  private atResize: RecentPiece[] | string = "";

  /** What has just been erased. Text that is wrapped anew has gone from its old place, and a quotation has not. */
  private readonly erased: { seconds: number; gone: readonly ShownPiece[]; letters: string | undefined }[] = [];

  noteGone(gone: readonly ShownPiece[], seconds: number): void {
    if (gone.length === 0) return;
    const { erased } = this;
    erased.push({ seconds, gone, letters: undefined });
    while (erased.length > MAX_ERASURES || seconds - (erased[0]?.seconds ?? seconds) > MOVE_SECONDS) erased.shift();
  }

  add(added: readonly ShownPiece[]): void {
    // Drafts are dropped soon after they are added, and would crowd out the text that stays.
    while (this.entries.at(-1)?.shown.status === "dropped") this.entries.pop();
    for (const shown of added)
      if (shown.status === "open" && shown.role === "content") this.entries.push({ shown, letters: undefined });
    if (this.entries.length > RESIZE_PIECES * 2) this.entries = this.entries.slice(-RESIZE_PIECES);
    this.near = undefined;
  }

  noteResize(seconds: number): void {
    // Dragging a window resizes it many times a second.
    if (seconds - this.resizedAt < DRAG_SECONDS) return;
    this.resizedAt = seconds;
    this.atResize = this.entries.slice(-RESIZE_PIECES);
  }

  /** Both halves of the piece were shown before the last resize. */
  heldAtResize(key: string): boolean {
    if (typeof this.atResize !== "string") this.atResize = join(this.atResize).text;
    const letters = alphanumerics(key);
    const half = letters.length >= MIN_COMPARED_CHARS ? letters.length >> 1 : 0;
    return (
      letters !== "" && this.atResize.includes(letters.slice(0, half)) && this.atResize.includes(letters.slice(half))
    );
  }

  /**
   * The piece was just shown with other line breaks: it `continues` a rewrapped line, or it fills its row and holds the
   * start of an earlier line. Other text that was shown before is a quotation.
   */
  holdsRewrapped({ key, offset }: ShownPiece, continues: boolean, { cols, seconds }: Frame): boolean {
    const reachesEdge = offset + key.length >= cols * WRAP_SHARE;
    if (key.length < MIN_COMPARED_CHARS || !(continues || reachesEdge) || DIFF_LINE.test(key)) return false;
    const letters = alphanumerics(key);
    if (letters.length < MIN_COMPARED_CHARS || !(continues || this.wasErased(letters, seconds))) return false;
    this.near ??= join(this.entries.slice(-NEAR_PIECES));
    const start = this.near.text.indexOf(letters);
    if (start < 0 || isVerdict(key)) return false;
    return continues || this.near.starts.some((lineStart) => lineStart >= start && lineStart < start + letters.length);
  }

  private wasErased(letters: string, seconds: number): boolean {
    const ends = [letters.slice(0, MIN_COMPARED_CHARS / 2), letters.slice(-MIN_COMPARED_CHARS / 2)];
    return this.erased.some((each) => {
      if (seconds - each.seconds > MOVE_SECONDS) return false;
      each.letters ??= alphanumerics(each.gone.map(({ key }) => key).join(""));
      return ends.some((end) => each.letters?.includes(end));
    });
  }
}

function join(entries: readonly RecentPiece[]): { text: string; starts: number[] } {
  const starts: number[] = [];
  let text = "";
  for (const entry of entries) {
    if (entry.shown.status === "dropped") continue;
    entry.letters ??= alphanumerics(entry.shown.key);
    starts.push(text.length);
    text += entry.letters;
  }
  return { text, starts };
}
