import type { Frame } from "./frames.js";
import type { InputBoxLines } from "./input-box.js";
import type { Change, ShownPiece } from "./shown-piece.js";

/** Text that left the box this long ago, and was not shown again, was deleted. */
const ECHO_SECONDS = 5;
/** A prompt is wrapped anew when it is sent, so only its start is compared. */
const COMPARED_CHARS = 12;

/** Marks the text of an agent's input box as unsent, until it moves out of the box or is shown again outside it. */
export class UnsentInput {
  private waiting: { shown: ShownPiece; goneAt: number | undefined }[] = [];

  follow({ added, lines }: Change, box: InputBoxLines | undefined, { scrolledOut, seconds }: Frame): void {
    const { first = 0, below = 0 } = box ?? {};
    if (this.waiting.length > 0) {
      const isOutside = ({ line }: ShownPiece): boolean => line + scrolledOut < first || line + scrolledOut >= below;
      const outside = added.filter(isOutside);
      for (const entry of this.waiting) {
        const { shown } = entry;
        const isShown = shown.line >= 0 && lines.at(shown.line + scrolledOut)?.includes(shown);
        // Gemini CLI 0.1 shows a sent prompt in a box too, which is known for an echo only once more follows it.
        if (!shown.unsent || (isShown && isOutside(shown))) outside.push(shown);
        else if (!isShown) entry.goneAt ??= seconds;
      }
      this.waiting = this.waiting.filter(({ shown, goneAt = seconds }) => {
        const start = shown.key.slice(0, COMPARED_CHARS);
        if (outside.some(({ key }) => key.startsWith(start))) shown.unsent = false;
        return shown.unsent && shown.status !== "dropped" && seconds - goneAt <= ECHO_SECONDS;
      });
    }
    for (let line = Math.max(0, first); line < Math.min(below, lines.length); line++) {
      for (const shown of lines[line] ?? []) {
        if (shown.unsent !== undefined || shown.role !== "content") continue;
        shown.unsent = true;
        this.waiting.push({ shown, goneAt: undefined });
      }
    }
  }
}
