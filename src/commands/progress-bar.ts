import type { Progress } from "../core/context.js";
import { clip, oneLine, printable } from "../text/format.js";
import { redact } from "../text/redact.js";

const BAR_CELLS = 20;
const FIRST_DRAW_MS = 300;
const REDRAW_MS = 100;

/** One line that shows how far a long call is. It draws only on a terminal, and not at all for a quick call. */
export function progressBar(stream: NodeJS.WriteStream): { update: (progress: Progress) => void; clear: () => void } {
  let nextDrawAt =
    stream.isTTY && process.env.TERM !== "dumb" ? performance.now() + FIRST_DRAW_MS : Number.POSITIVE_INFINITY;
  let drawn = false;
  return {
    update: ({ done, total, message }) => {
      if (performance.now() < nextDrawAt) return;
      nextDrawAt = performance.now() + REDRAW_MS;
      drawn = true;
      const share = Math.min(1, Math.max(0, done / (total || 1)));
      const bar = total
        ? `${"█".repeat(Math.round(share * BAR_CELLS)).padEnd(BAR_CELLS, "░")} ${Math.floor(share * 100)}% `
        : "";
      stream.write(`\r${clip(bar + oneLine(redact(printable(message))), (stream.columns || 80) - 1)}\x1b[K`);
    },
    clear: () => {
      nextDrawAt = Number.POSITIVE_INFINITY;
      if (drawn) stream.write("\r\x1b[K");
    },
  };
}
