import { WatchmateError } from "../../text/errors.js";
import { readEvents } from "../format/events.js";
import { parseResize, type ScreenSize } from "../format/header.js";
import type { Recording } from "../format/recording.js";

/** All of a recording that a player needs, in memory. Keystrokes, the environment and damaged lines are not in it. */
export interface Playback extends ScreenSize {
  title: string | undefined;
  /** The terminal's colours, if the recorder noted them. */
  theme?: unknown;
  /** All output as one text. A secret may lie across any number of events. */
  stream: string;
  events: PlaybackEvent[];
  seconds: number;
}

/** Output is the part of the stream from `from` to `to`. */
export type PlaybackEvent = { seconds: number } & (
  | { code: "o"; from: number; to: number }
  | { code: "r"; size: ScreenSize }
  | { code: "m"; label: string }
);

/** A browser holds the whole recording in memory, several times over, and so does masking. */
const MAX_OUTPUT_CHARS = 256 * 2 ** 20;

/**
 * Window titles, link targets, the clipboard and images: text that no frame shows. The device strings that start and
 * end a synchronized update stay.
 */
const HIDDEN_STRING =
  /(?:\x1b\]|\x9d)[^\x07\x18\x1a\x1b\x80-\x9f]*(?:\x07|\x1b\\|\x9c)?|(?:\x1b[PX^_]|[\x90\x98\x9e\x9f])(?!=[12]s\x1b)[^\x18\x1a\x1b\x80-\x9f]*(?:\x1b\\|\x9c)?/g;

export async function loadPlayback(recording: Recording, signal: AbortSignal): Promise<Playback> {
  const { cols, rows, title, fields } = recording.header;
  const parts: string[] = [];
  const events: PlaybackEvent[] = [];
  let [length, seconds] = [0, 0];
  await readEvents(recording, { signal }, ({ micros, code, data }) => {
    seconds = micros / 1e6;
    const size = code === "r" && parseResize(data);
    if (size) events.push({ seconds, code: "r", size });
    if (code === "m") events.push({ seconds, code, label: data });
    if (code !== "o") return;
    events.push({ seconds, code, from: length, to: length + data.length });
    parts.push(data);
    length += data.length;
    if (length <= MAX_OUTPUT_CHARS) return;
    throw new WatchmateError(
      "too_large",
      `${recording.file} holds more than 256 MB of output, too much to export or to put on a web page.`,
      "Use watchmate cast read, or asciinema play.",
    );
  });
  return { cols, rows, title, theme: themeOf(fields), stream: parts.join(""), events, seconds };
}

function themeOf({ theme, term }: Record<string, unknown>): unknown {
  const given = theme ?? (term as { theme?: unknown } | undefined)?.theme;
  return /^\{(?:"(?:fg|bg|palette)":"[#:\da-fA-F]+",?){3}\}$/.test(JSON.stringify(given) ?? "") ? given : undefined;
}

export function withoutHiddenStrings(playback: Playback): Playback {
  const matches = Array.from(playback.stream.matchAll(HIDDEN_STRING));
  return editStream(
    playback,
    matches.map(({ index, 0: text }) => ({ from: index, to: index + text.length, text: "" })),
  );
}

/** Replaces parts of the stream, given in order. A replacement goes to the event in which its part began. */
export function editStream(playback: Playback, edits: readonly { from: number; to: number; text: string }[]): Playback {
  const parts: string[] = [];
  let [copied, length, next] = [0, 0, 0];
  const append = (text: string): void => {
    parts.push(text);
    length += text.length;
  };
  const events = playback.events.map((event) => {
    if (event.code !== "o") return event;
    const from = length;
    for (let edit = edits[next]; edit && edit.from < event.to; edit = edits[++next]) {
      append(playback.stream.slice(copied, edit.from) + edit.text);
      copied = edit.to;
    }
    append(playback.stream.slice(copied, event.to));
    copied = Math.max(copied, event.to);
    return { ...event, from, to: length };
  });
  return { ...playback, stream: parts.join(""), events };
}

/** The playback as an asciicast v2 file. */
export function toAsciicast({ cols, rows, title, theme, stream, events, seconds }: Playback): string {
  const records: unknown[] = [{ version: 2, width: cols, height: rows, title, theme }];
  for (const event of events) {
    const data =
      event.code === "o"
        ? stream.slice(event.from, event.to)
        : event.code === "m"
          ? event.label
          : `${event.size.cols}x${event.size.rows}`;
    records.push([event.seconds, event.code, data]);
  }
  // A player refuses a recording without events, and stops at the last one.
  if (events.at(-1)?.seconds !== seconds || events.at(-1)?.code !== "o") records.push([seconds, "o", ""]);
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}
