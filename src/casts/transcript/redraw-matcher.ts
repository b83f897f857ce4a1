import type { Frame } from "./frames.js";
import { alphanumerics, shapeOf } from "./pieces.js";
import type { Change, ShownPiece } from "./shown-piece.js";

const MAX_PAIRS = 10_000;
/** Shorter text is found within other text by chance. */
const MIN_COMPARED_CHARS = 10;
/** Text that stood for longer was no draft of what holds it elsewhere on the screen. */
const DRAFT_SECONDS = 2.5;
/** Codex 0.177 takes a streaming line away just before it draws the finished one. */
const GAP_SECONDS = 0.5;
const RESTYLE_SECONDS = 1;
const NEARBY_LINES = 6;

/** Settles the pieces that went because new ones took their place: by growing, by an edit, or in another style. */
export class RedrawMatcher {
  private readonly lately: { seconds: number; gone: ShownPiece[] } = { seconds: Number.NEGATIVE_INFINITY, gone: [] };

  /** Drops the drafts, and returns the pieces whose replacement differs only in its digits. */
  settle(change: Change, { seconds, cursorLine, scrolledOut }: Frame): Set<ShownPiece> {
    const { added, gone } = change;
    const earlier = seconds - this.lately.seconds <= GAP_SECONDS ? this.lately.gone : [];
    if (added.length * (gone.length + earlier.length) > MAX_PAIRS) return findCounters(gone, added);
    const cursor = cursorLine - scrolledOut;
    const isDraft = (old: ShownPiece): boolean => seconds - old.seconds < DRAFT_SECONDS;
    const isUnreplaced = (old: ShownPiece, atCursor: boolean): boolean => {
      const replacement = added.find(
        (next) =>
          (grewInto(old, next) && (isDraft(old) || Math.abs(next.line - old.line) <= NEARBY_LINES)) ||
          (atCursor && next.line === cursor && editedInto(old, next)),
      );
      // A prompt that is submitted is wrapped anew elsewhere, and was complete when it was typed.
      const submitted =
        old.typed &&
        replacement?.line !== cursor &&
        replacement?.line !== old.line &&
        seconds - old.seconds > GAP_SECONDS;
      if (!replacement || submitted || tookFromBelow(old, replacement, gone)) return true;
      if (old.status !== "repaint") replacement.since = Math.min(replacement.since, old.since);
      replacement.typed = replacement.line === cursor;
      replacement.counts = old.counts;
      if (replacement.text === replacement.key)
        replacement.text = old.text.slice(0, old.text.length - old.key.length) + replacement.key;
      if (old.status !== "repaint") old.status = "dropped";
      return false;
    };
    const waiting = earlier.filter((old) => isUnreplaced(old, false));
    const unsettled = gone.filter((old) => isUnreplaced(old, old.line === change.previousCursorLine));
    const counted = findCounters(unsettled, added);
    const drafts = unsettled.filter((old) => !counted.has(old) && isDraft(old));
    dropRestyled(
      drafts.filter((old) => seconds - old.since < RESTYLE_SECONDS),
      added,
    );
    if (drafts.length > 0) this.lately.seconds = seconds;
    this.lately.gone = drafts.length > 0 ? drafts : waiting;
    return counted;
  }
}

function grewInto(old: ShownPiece, next: ShownPiece): boolean {
  return (
    next.key.length > old.key.length && next.key.startsWith(old.key) && (old.key.length > 3 || next.line <= old.line)
  );
}

/** The line grew only by words that stood at the start of the next one, so its paragraph was wrapped anew. */
function tookFromBelow(old: ShownPiece, replacement: ShownPiece, gone: readonly ShownPiece[]): boolean {
  const below = gone.find(({ line }) => line === old.line + 1);
  const added =
    below && replacement.key.startsWith(old.key) ? alphanumerics(replacement.key.slice(old.key.length)) : "";
  return added.length > 1 && alphanumerics(below?.key ?? "").startsWith(added);
}

/** Backspace, a correction within the line, or a shell's suggestion giving way to what is typed. */
function editedInto(old: ShownPiece, next: ShownPiece): boolean {
  if (!old.typed) return false;
  const shorter = Math.min(old.key.length, next.key.length);
  let head = 0;
  while (head < shorter && old.key[head] === next.key[head]) head++;
  let tail = 0;
  while (head + tail < shorter && old.key.at(-1 - tail) === next.key.at(-1 - tail)) tail++;
  return (head + tail) * 2 >= shorter;
}

function findCounters(gone: readonly ShownPiece[], added: readonly ShownPiece[]): Set<ShownPiece> {
  const counted = new Set<ShownPiece>();
  if (gone.length === 0 || added.length === 0) return counted;
  const byLine = new Map<number, ShownPiece[]>();
  for (const next of added) {
    const onLine = byLine.get(next.line) ?? [];
    if (onLine.length < 100) onLine.push(next);
    byLine.set(next.line, onLine);
  }
  for (const old of gone) {
    for (let step = 0; step <= NEARBY_LINES * 2 && !counted.has(old); step++) {
      const line = old.line + (step % 2 === 0 ? step / 2 : -(step + 1) / 2);
      const replacement = byLine.get(line)?.find((next) => shapeOf(next) === shapeOf(old));
      if (!replacement) continue;
      counted.add(old);
      replacement.since = Math.min(replacement.since, old.since);
      replacement.counts = true;
    }
  }
  return counted;
}

/** The same words with other line breaks or markup, as when streamed Markdown is rendered. */
function dropRestyled(drafts: readonly ShownPiece[], added: readonly ShownPiece[]): void {
  if (drafts.length === 0 || added.length === 0) return;
  const newText = alphanumerics(added.map(({ key }) => key).join(""));
  for (const old of drafts) {
    const letters = alphanumerics(old.key);
    if (old.status === "open" && !old.typed && letters.length >= MIN_COMPARED_CHARS && newText.includes(letters))
      old.status = "dropped";
  }
}
