import { essenceOf, shapeOf } from "./pieces.js";
import type { Change, Showing } from "./showing.js";

const MAX_PAIRS = 10_000;
/** Shorter text is found within other text by chance. */
const MIN_ESSENCE_CHARS = 10;

/**
 * Settles the pieces that went because new ones took their place: by growing, by being edited, or by being wrapped
 * anew. Returns those whose successor differs only in its digits.
 */
export function settleSuccessions(change: Change, cursorLine: number): Set<Showing> {
  const { born, gone } = change;
  if (born.length === 0 || gone.length === 0) return new Set();
  const heirs = new Set<Showing>();
  const unsettled = gone.filter((old) => {
    if (born.length * gone.length > MAX_PAIRS) return true;
    const atCursor = old.line === change.previousCursorLine;
    const heir = born.find(
      (young) => grewInto(old, young) || (atCursor && young.line === cursorLine && editedInto(old, young)),
    );
    if (!heir) return true;
    heirs.add(heir);
    heir.since = Math.min(heir.since, old.since);
    heir.typed = heir.line === cursorLine;
    if (old.fate === "open") old.fate = "dropped";
    return false;
  });
  if (unsettled.length === 0) return new Set();
  const shapes = new Map(born.map((young) => [shapeOf(young.key), young]));
  const counted = new Set<Showing>();
  for (const old of unsettled) {
    const heir = shapes.get(shapeOf(old.key));
    if (!heir || (essenceOf(heir.key) === essenceOf(old.key) && heir.line !== old.line)) continue;
    counted.add(old);
    heirs.add(heir);
    heir.since = Math.min(heir.since, old.since);
  }
  settleRewrapped(
    unsettled.filter((old) => !counted.has(old)),
    born,
    heirs,
  );
  return counted;
}

function grewInto(old: Showing, young: Showing): boolean {
  return (
    young.key.length > old.key.length && young.key.startsWith(old.key) && (old.key.length > 3 || young.line <= old.line)
  );
}

/** Backspace, a correction within the line, or a shell's suggestion giving way to what is typed. */
function editedInto(old: Showing, young: Showing): boolean {
  if (!old.typed) return false;
  const shorter = Math.min(old.key.length, young.key.length);
  let head = 0;
  while (head < shorter && old.key[head] === young.key[head]) head++;
  let tail = 0;
  while (head + tail < shorter && old.key.at(-1 - tail) === young.key.at(-1 - tail)) tail++;
  return (head + tail) * 2 >= shorter;
}

/** The same words with other line breaks, as when a prompt moves from the input box into the conversation. */
function settleRewrapped(gone: Showing[], born: Showing[], heirs: ReadonlySet<Showing>): void {
  if (gone.length === 0 || born.length * gone.length > MAX_PAIRS) return;
  const before = gone.map((old) => ({ old, essence: essenceOf(old.key) }));
  const oldText = before.map(({ essence }) => essence).join("");
  let newText = "";
  for (const young of born) {
    const essence = essenceOf(young.key);
    const start =
      essence.length < MIN_ESSENCE_CHARS || heirs.has(young) || /^[✗✘✖]/.test(young.key)
        ? -1
        : oldText.indexOf(essence);
    if (start < 0) {
      newText += essence;
      continue;
    }
    young.fate = "repaint";
    let offset = 0;
    for (const { old, essence: part } of before) {
      if (old.fate === "open" && offset < start + essence.length && offset + part.length > start) old.fate = "kept";
      offset += part.length;
    }
  }
  for (const { old, essence } of before) {
    if (old.fate === "open" && essence.length >= MIN_ESSENCE_CHARS && newText.includes(essence)) old.fate = "dropped";
  }
}
