import type { Frame } from "./frames.js";
import { essenceOf, shapeOf } from "./pieces.js";
import type { Change, ShownPiece } from "./shown-piece.js";

const MAX_PAIRS = 10_000;
/** Shorter text is found within other text by chance. */
const MIN_ESSENCE_CHARS = 10;
/** Text that stood for longer was no draft of what holds it elsewhere on the screen. */
const DRAFT_SECONDS = 2.5;
/** Codex 0.177 takes a streaming line away just before it draws the finished one. */
const GAP_SECONDS = 0.5;
const RESTYLE_SECONDS = 1;
const NEARBY_LINES = 6;

/** Settles the pieces that went because new ones took their place: by growing, by an edit, or in another style. */
export class Successions {
  private readonly lately: { seconds: number; gone: ShownPiece[] } = { seconds: Number.NEGATIVE_INFINITY, gone: [] };

  /** Drops the drafts, and returns the pieces whose successor differs only in its digits. */
  settle(change: Change, { seconds, cursorLine, scrolledOut }: Frame): Set<ShownPiece> {
    const { born, gone } = change;
    const earlier = seconds - this.lately.seconds <= GAP_SECONDS ? this.lately.gone : [];
    if (born.length * (gone.length + earlier.length) > MAX_PAIRS) return findCounters(gone, born);
    const cursor = cursorLine - scrolledOut;
    const isDraft = (old: ShownPiece): boolean => seconds - old.seconds < DRAFT_SECONDS;
    const hasNoHeir = (old: ShownPiece, atCursor: boolean): boolean => {
      const heir = born.find(
        (young) =>
          (grewInto(old, young) && (isDraft(old) || Math.abs(young.line - old.line) <= NEARBY_LINES)) ||
          (atCursor && young.line === cursor && editedInto(old, young)),
      );
      // A prompt that is submitted is wrapped anew elsewhere, and was complete when it was typed.
      const submitted =
        old.typed && heir?.line !== cursor && heir?.line !== old.line && seconds - old.seconds > GAP_SECONDS;
      if (!heir || submitted || tookFromBelow(old, heir, gone)) return true;
      if (old.fate !== "repaint") heir.since = Math.min(heir.since, old.since);
      heir.typed = heir.line === cursor;
      heir.counts = old.counts;
      if (heir.text === heir.key) heir.text = old.text.slice(0, old.text.length - old.key.length) + heir.key;
      if (old.fate !== "repaint") old.fate = "dropped";
      return false;
    };
    const waiting = earlier.filter((old) => hasNoHeir(old, false));
    const unsettled = gone.filter((old) => hasNoHeir(old, old.line === change.previousCursorLine));
    const counted = findCounters(unsettled, born);
    const drafts = unsettled.filter((old) => !counted.has(old) && isDraft(old));
    dropRestyled(
      drafts.filter((old) => seconds - old.since < RESTYLE_SECONDS),
      born,
    );
    if (drafts.length > 0) this.lately.seconds = seconds;
    this.lately.gone = drafts.length > 0 ? drafts : waiting;
    return counted;
  }
}

function grewInto(old: ShownPiece, young: ShownPiece): boolean {
  return (
    young.key.length > old.key.length && young.key.startsWith(old.key) && (old.key.length > 3 || young.line <= old.line)
  );
}

/** The line grew only by words that stood at the start of the next one, so its paragraph was wrapped anew. */
function tookFromBelow(old: ShownPiece, heir: ShownPiece, gone: readonly ShownPiece[]): boolean {
  const below = gone.find(({ line }) => line === old.line + 1);
  const added = below && heir.key.startsWith(old.key) ? essenceOf(heir.key.slice(old.key.length)) : "";
  return added.length > 1 && essenceOf(below?.key ?? "").startsWith(added);
}

/** Backspace, a correction within the line, or a shell's suggestion giving way to what is typed. */
function editedInto(old: ShownPiece, young: ShownPiece): boolean {
  if (!old.typed) return false;
  const shorter = Math.min(old.key.length, young.key.length);
  let head = 0;
  while (head < shorter && old.key[head] === young.key[head]) head++;
  let tail = 0;
  while (head + tail < shorter && old.key.at(-1 - tail) === young.key.at(-1 - tail)) tail++;
  return (head + tail) * 2 >= shorter;
}

function findCounters(gone: readonly ShownPiece[], born: readonly ShownPiece[]): Set<ShownPiece> {
  const counted = new Set<ShownPiece>();
  if (gone.length === 0 || born.length === 0) return counted;
  const byLine = new Map<number, ShownPiece[]>();
  for (const young of born) {
    const onLine = byLine.get(young.line) ?? [];
    if (onLine.length < 100) onLine.push(young);
    byLine.set(young.line, onLine);
  }
  for (const old of gone) {
    for (let step = 0; step <= NEARBY_LINES * 2 && !counted.has(old); step++) {
      const line = old.line + (step % 2 === 0 ? step / 2 : -(step + 1) / 2);
      const heir = byLine.get(line)?.find((young) => shapeOf(young) === shapeOf(old));
      if (!heir) continue;
      counted.add(old);
      heir.since = Math.min(heir.since, old.since);
      heir.counts = true;
    }
  }
  return counted;
}

/** The same words with other line breaks or markup, as when streamed Markdown is rendered. */
function dropRestyled(drafts: readonly ShownPiece[], born: readonly ShownPiece[]): void {
  if (drafts.length === 0 || born.length === 0) return;
  const newText = essenceOf(born.map(({ key }) => key).join(""));
  for (const old of drafts) {
    const essence = essenceOf(old.key);
    if (old.fate === "open" && !old.typed && essence.length >= MIN_ESSENCE_CHARS && newText.includes(essence))
      old.fate = "dropped";
  }
}
