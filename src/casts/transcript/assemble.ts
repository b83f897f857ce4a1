import type { Showing } from "./showing.js";

const MAX_INDENT = 24;

/** Puts the pieces that appeared together on a row back into one line. A side panel follows the text beside it. */
export function assembleLines(showings: readonly Showing[], onLine: (seconds: number, text: string) => void): void {
  for (let from = 0, to = 0; from < showings.length; from = to) {
    const seconds = showings[from]?.seconds ?? 0;
    while (showings[to]?.seconds === seconds) to++;
    const together = showings.slice(from, to);
    const scrolls = together.some(({ movedUp }) => movedUp);
    const inPanel = ({ farRight, movedUp }: Showing): boolean => scrolls && farRight && !movedUp;
    joinRows(
      together.filter((showing) => !inPanel(showing)),
      onLine,
    );
    joinRows(together.filter(inPanel), onLine);
  }
}

function joinRows(showings: readonly Showing[], onLine: (seconds: number, text: string) => void): void {
  let text = "";
  for (const [at, showing] of showings.entries()) {
    if (text !== "") text += "  ";
    else if (showing.label !== undefined && !showing.farRight) text = `${showing.label}  `;
    else if (showing.offset <= MAX_INDENT) text = " ".repeat(showing.offset);
    text += showing.text;
    if (showings[at + 1]?.lineId === showing.lineId) continue;
    onLine(showing.seconds, text);
    text = "";
  }
}
