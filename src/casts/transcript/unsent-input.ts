import type { Frame } from "./frames.js";
import type { InputBoxLines } from "./input-box.js";
import type { Change, ShownPiece } from "./shown-piece.js";

const MAX_REMEMBERED = 40;
/** A prompt is wrapped anew when it is sent, so only its start is compared. */
const COMPARED_CHARS = 12;

/** Marks the text of an agent's input box as unsent, until it moves out of the box or is shown again outside it. */
export class UnsentInput {
  private pieces: ShownPiece[] = [];

  follow({ added, lines }: Change, box: InputBoxLines | undefined, { scrolledOut }: Frame): void {
    const isInBox = ({ line }: ShownPiece): boolean =>
      box !== undefined && line + scrolledOut >= box.first && line + scrolledOut < box.below;
    if (this.pieces.length > 0) {
      const outside = added.filter((shown) => !isInBox(shown));
      for (const typed of this.pieces) {
        const start = typed.key.slice(0, COMPARED_CHARS);
        const hasMoved = !isInBox(typed) && lines[typed.line]?.includes(typed);
        if (hasMoved || outside.some(({ key }) => key.startsWith(start))) typed.unsent = false;
      }
      this.pieces = this.pieces.filter(({ unsent, status }) => unsent && status !== "dropped").slice(-MAX_REMEMBERED);
    }
    for (let line = box?.first ?? 0; box && line < box.below; line++) {
      for (const shown of lines[line - scrolledOut] ?? []) {
        if (shown.unsent || shown.role !== "content") continue;
        shown.unsent = true;
        this.pieces.push(shown);
      }
    }
  }
}
