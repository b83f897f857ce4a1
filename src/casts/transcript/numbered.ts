import { formatClock } from "../clock.js";
import type { TranscriptLine } from "./store.js";

export const STAMP_SECONDS = 2;

/** Lines as a model reads them: each with its number, and a time now and then, since one on each costs a third more. */
export function numberLines(lines: readonly TranscriptLine[], stampSeconds = STAMP_SECONDS, startSeconds = 0): string {
  let stamped = Number.NEGATIVE_INFINITY;
  return lines
    .map(({ line, time, ...rest }) => {
      const text = labelled(rest);
      if (time - stamped < stampSeconds) return `${line}|${text}`;
      stamped = time;
      return `@${formatClock(time - startSeconds)}\n${line}|${text}`;
    })
    .join("\n");
}

/** A line's text, after the place of its pane if it has one. */
export function labelled({ text, pane }: Pick<TranscriptLine, "text" | "pane">): string {
  return pane ? `[${pane}] ${text}` : text;
}
