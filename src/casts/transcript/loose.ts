import type { RowPiece } from "./pieces.js";
import type { ShownPiece } from "./shown-piece.js";

/** A line whose pieces are not those that were there before. */
export interface ChangedLine {
  line: number;
  pieces: readonly RowPiece[];
}

/** Text that is pushed away further down than this did not leave at the top. */
const MAX_HEADER_LINES = 5;

/** The shown pieces whose lines have changed. Each is either claimed by a piece of the new frame, or has gone. */
export class LoosePieces {
  /** `next` is the topmost that may still be claimed. */
  private readonly byKey = new Map<string, { shownPieces: (ShownPiece | undefined)[]; next: number }>();
  /** Showings above this line were pushed over the top. */
  private firstStaying = 0;

  /** From top to bottom. */
  add(shown: ShownPiece): void {
    const alike = this.byKey.get(shown.key);
    if (alike) alike.shownPieces.push(shown);
    else this.byKey.set(shown.key, { shownPieces: [shown], next: 0 });
  }

  /** A full-screen program scrolls by redrawing. This finds the distance by which most text moved up. */
  findScroll(changed: readonly ChangedLine[]): void {
    if (this.byKey.size < 2 || (changed[0]?.line ?? 0) > MAX_HEADER_LINES) return;
    const counts = new Map<number, { count: number; topLine: number }>();
    let most = 1;
    for (const { line, pieces } of changed) {
      for (const { key } of pieces) {
        const alike = this.byKey.get(key)?.shownPieces;
        const oldLine = alike?.length === 1 ? (alike[0]?.line ?? line) : line;
        if (oldLine <= line) continue;
        const tally = counts.get(oldLine - line) ?? { count: 0, topLine: oldLine };
        counts.set(oldLine - line, tally);
        if (++tally.count <= most) continue;
        most = tally.count;
        this.firstStaying = tally.topLine;
      }
    }
  }

  hasLeft({ line, farRight }: ShownPiece): boolean {
    return line < this.firstStaying && !farRight;
  }

  /** Takes the shown piece that a piece on this line continues: the topmost that has not left. Call from top to bottom. */
  claim({ key, text, offset }: RowPiece, line: number): ShownPiece | undefined {
    const alike = this.byKey.get(key);
    while (alike && alike.next < alike.shownPieces.length) {
      const shown = alike.shownPieces[alike.next++];
      if (shown && shown.line < line && this.hasLeft(shown)) continue;
      // A command that was picked from a list of completions is new where it is typed.
      if (shown && shown.role !== "content" && (shown.offset !== offset || shown.text !== text)) continue;
      alike.shownPieces[alike.next - 1] = undefined;
      return shown;
    }
    return undefined;
  }

  /** From top to bottom. */
  unclaimed(): ShownPiece[] {
    const rest: ShownPiece[] = [];
    for (const { shownPieces } of this.byKey.values()) for (const shown of shownPieces) if (shown) rest.push(shown);
    return rest.sort((a, b) => a.line - b.line || a.offset - b.offset);
  }
}
