import { plainStyle, suggestCall, type View } from "../../core/tool.js";
import { WatchmateError } from "../../text/errors.js";
import { clip } from "../../text/format.js";
import type { ShownMessage } from "../model.js";

/** A message's source line and the blank line after it. */
const SOURCE_CHARS = 60;

/** Where a page starts: a place (a line, or a link of a topic), how many of its messages to pass, and how much text. */
export interface PageCursor {
  place: number;
  skip: number;
  offset: number;
}

export function cursorAt(place: number, skip = 0, offset = 0): string {
  return `${place}:${skip}:${offset}`;
}

export function parseCursor(given: string | undefined): PageCursor {
  const [, place, skip, offset] = /^(\d{1,12}):(\d{1,9}):(\d{1,9})$/.exec(given ?? "0:0:0") ?? [];
  if (place) return { place: Number(place), skip: Number(skip), offset: Number(offset) };
  throw new WatchmateError(
    "usage",
    "That is not a cursor of read_session.",
    "Pass on the cursor of the last page, or leave it out.",
  );
}

/** The room that is left for messages. `render` gives a page with a stand-in for them and the longest cursor. */
export function roomBeside(
  maxChars: number,
  render: (messages: ShownMessage[], cursor: string, view: Omit<View, "maxChars">) => string,
): number {
  const standIn: ShownMessage = { role: "assistant", text: "", line: 10 ** 9, time: new Date(0).toISOString() };
  return (
    maxChars - render([standIn], cursorAt(10 ** 9, 1000, 10 ** 6), { style: plainStyle, suggest: suggestCall }).length
  );
}

/** One page of messages whose places never decrease. A message longer than a page runs on over several. */
export function takePage<T extends ShownMessage>(
  messages: readonly T[],
  placeOf: (message: T) => number,
  cursor: PageCursor,
  room: number,
): { page: T[]; next: string | undefined } {
  const page: T[] = [];
  let left = room;
  let [place, skip] = [-1, 0];
  for (const message of messages) {
    [place, skip] = [placeOf(message), placeOf(message) === place ? skip + 1 : 0];
    if (place < cursor.place || (place === cursor.place && skip < cursor.skip)) continue;
    const offset = place === cursor.place && skip === cursor.skip ? cursor.offset : 0;
    const text = message.text.slice(offset);
    // Continuation lines are indented when shown.
    const size = (part: string): number => SOURCE_CHARS + part.length + 2 * (part.split("\n").length - 1);
    if (size(text) + (message.error ? size(message.error) : 0) <= left) {
      page.push({ ...message, text });
      left -= size(text) + (message.error ? size(message.error) : 0);
      continue;
    }
    if (page.length > 0) return { page, next: cursorAt(place, skip) };
    // A call's own line is short, so it is its error that did not fit.
    if (message.error) {
      page.push({
        ...message,
        text,
        error: clip(message.error, Math.max(20, (left - size(text) - SOURCE_CHARS) >> 1)),
      });
      left = 0;
      continue;
    }
    let end = Math.min(text.length, Math.max(100, left));
    while (end > 100 && size(text.slice(0, end)) > left) end = Math.floor(end * 0.95);
    const part = text.slice(0, end).replace(/[\ud800-\udbff]$/, "");
    return { page: [{ ...message, text: part }], next: cursorAt(place, skip, offset + part.length) };
  }
  return { page, next: undefined };
}
