import type { ShownPiece } from "./shown-piece.js";

type OnLine = (text: string, first: ShownPiece) => void;

const MAX_INDENT = 24;
const LINE_NUMBER = /^\d{1,6}(?: [+-])?$/;
/** Nothing, or the number of a blank line in a listing. */
const GUTTER = /^(?: +\d{1,6}(?: [+-])?)?$/;

/** Puts the pieces that appeared together on a row back into one line. A side panel follows the text beside it. */
export function assembleLines(shownPieces: readonly ShownPiece[], onLine: OnLine): void {
  for (let from = 0, to = 0; from < shownPieces.length; from = to) {
    const seconds = shownPieces[from]?.seconds ?? 0;
    while (shownPieces[to]?.seconds === seconds) to++;
    const together = shownPieces.slice(from, to);
    const scrolls = together.some(({ movedUp }) => movedUp);
    const inPanel = ({ farRight, movedUp }: ShownPiece): boolean => scrolls && farRight && !movedUp;
    joinRows(
      together.filter((shown) => !inPanel(shown)),
      onLine,
    );
    joinRows(together.filter(inPanel), onLine);
  }
}

function joinRows(shownPieces: readonly ShownPiece[], onLine: OnLine): void {
  for (let from = 0, to = 0; from < shownPieces.length; from = to) {
    const first = shownPieces[from];
    if (!first) return;
    while (shownPieces[to]?.row === first.row) to++;
    const text =
      first.row.length === 1 && first.label === undefined
        ? indented(first)
        : joinRow(first, shownPieces.slice(from, to));
    if (!GUTTER.test(text)) onLine(text, first);
  }
}

/** A line of code or of a table is of use only whole, so the news in it brings along the rest that came with it. */
function joinRow(first: ShownPiece, news: readonly ShownPiece[]): string {
  const label = first.farRight ? undefined : first.label;
  const fresh = new Set(news);
  const pieces = first.farRight
    ? news
    : first.row.filter((piece) => fresh.has(piece) || (!piece.farRight && piece.role === "content"));
  // A new line number beside old text is no news.
  if (pieces.length > news.length && news.every(({ key }) => LINE_NUMBER.test(key))) return "";
  let previous: ShownPiece | undefined;
  let text = label ?? "";
  for (const piece of pieces) {
    const gap = previous && LINE_NUMBER.test(previous.key) ? piece.offset - previous.offset - previous.text.length : 2;
    text += text === "" ? indented(piece) : " ".repeat(Math.max(2, Math.min(gap, MAX_INDENT))) + piece.text;
    previous = piece;
  }
  return text;
}

function indented({ text, offset }: ShownPiece): string {
  return offset <= MAX_INDENT ? " ".repeat(offset) + text : text;
}
