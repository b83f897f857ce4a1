import { createHash } from "node:crypto";
import type { ReadOptions } from "../format/bytes.js";
import { readEvents } from "../format/events.js";
import type { Recording } from "../format/recording.js";

/** A marker's event: its time and its text. */
export interface MarkerEvent {
  micros: number;
  text: string;
}

/** The place between two lines where a marker goes. */
export interface PlacedMarker extends MarkerEvent {
  /** An offset in the decompressed file. */
  offset: number;
  /** How many events come before it. */
  eventsBefore: number;
  /** False at the end of a file that has no final newline. */
  terminated: boolean;
}

export interface Existing extends MarkerEvent {
  start: number;
  end: number;
  terminated: boolean;
  /** In v3, the time since the event before it. When it is taken out, the next event must take that over. */
  carriedMicros: number;
  /** In v3, the next event: where its line starts, where the number in it ends, and its time. */
  next?: { start: number; numberEnd: number; micros: number };
}

export interface MarkerSurvey {
  /** A hash of the output, which names the recording whatever its path, format and markers. */
  identity: string;
  seconds: number;
  /** In the order of their times. */
  placed: PlacedMarker[];
  existing: Existing[];
}

/** Times are shown in milliseconds, so one may lie just before the event that it stands for. */
const ROUNDING_MICROS = 500;

/**
 * Finds each wanted marker's place: straight after the last event at or before its time. In v3 it takes that event's
 * time, so that no interval changes. So it does where a player shortens pauses, which a marker in one would lengthen.
 */
export async function survey(
  recording: Recording,
  wanted: readonly MarkerEvent[],
  options: ReadOptions,
): Promise<MarkerSurvey> {
  const { header, bodyStart } = recording;
  const snaps = header.version === 3 || header.idleLimit !== undefined;
  const queue = wanted.toSorted((a, b) => a.micros - b.micros);
  const hash = createHash("sha256");
  const placed: PlacedMarker[] = [];
  const existing: Existing[] = [];
  let anchor = { micros: 0, end: bodyStart, terminated: recording.newline !== "" };
  let eventsBefore = 0;
  const placeBefore = (micros: number): void => {
    for (let next = queue[placed.length]; next && next.micros + ROUNDING_MICROS < micros; next = queue[placed.length]) {
      const time = snaps || micros === Number.POSITIVE_INFINITY ? anchor.micros : Math.max(anchor.micros, next.micros);
      placed.push({ micros: time, text: next.text, offset: anchor.end, eventsBefore, terminated: anchor.terminated });
    }
  };
  await readEvents(recording, options, (event) => {
    const { micros, code, data, start, end, terminated } = event;
    placeBefore(micros);
    const last = existing.at(-1);
    if (header.version === 3 && last?.end === anchor.end)
      last.next = { start, numberEnd: start + event.text.indexOf(","), micros };
    if (code === "m") {
      existing.push({
        micros,
        text: data,
        start,
        end,
        terminated,
        carriedMicros: header.version === 3 ? micros - anchor.micros : 0,
      });
    } else if (code === "o") hash.update(`${micros} ${data}`);
    anchor = event;
    eventsBefore++;
  });
  placeBefore(Number.POSITIVE_INFINITY);
  return { identity: hash.digest("hex"), seconds: anchor.micros / 1e6, placed, existing };
}

/** Markers with the same text this close together are one. */
const SAME_MICROS = 500_000;

export function isSame(a: MarkerEvent, b: MarkerEvent): boolean {
  return a.text === b.text && Math.abs(a.micros - b.micros) <= SAME_MICROS;
}

export interface Edit {
  add: PlacedMarker[];
  remove: Existing[];
}

/** Adds what is not there yet, and removes the `unwanted` markers and each `replaceable` marker that is not wanted again. */
export function planEdit(
  { placed, existing }: MarkerSurvey,
  replaceable: readonly MarkerEvent[],
  unwanted: readonly Existing[],
): Edit {
  const unclaimed = new Set(replaceable.map(eventKey));
  const remove = existing.filter(
    (marker) =>
      unwanted.includes(marker) ||
      (marker.carriedMicros === 0 &&
        !placed.some((other) => isSame(marker, other)) &&
        unclaimed.delete(eventKey(marker))),
  );
  const staying = existing.filter((marker) => !unwanted.includes(marker));
  const add: PlacedMarker[] = [];
  for (const marker of placed) {
    if (![staying, add].some((others) => others.some((other) => isSame(marker, other)))) add.push(marker);
  }
  return { add, remove };
}

export function eventKey({ micros, text }: MarkerEvent): string {
  return `${micros} ${text}`;
}
