import { WatchmateError } from "../../text/errors.js";
import { parseJson } from "../../text/json.js";
import { type ReadOptions, readBytes, refuseBomb } from "./bytes.js";
import type { Recording } from "./recording.js";
import { DocumentSplitter, lineSplitter, type OnRecord } from "./split.js";

export interface CastEvent {
  /** Since the start. Whole microseconds add up without the drift of fractions. */
  micros: number;
  /** `o` output, `i` keystrokes, `m` marker, `r` resize, `x` exit, or a code that is not known. */
  code: string;
  data: string;
  /** Where its line lies in the decompressed file, newline included. */
  start: number;
  end: number;
  /** Its line as it stands in the file. */
  text: string;
  /** Its line ends in a newline. */
  terminated: boolean;
}

export interface Damage {
  /** Lines that are no event, comment or blank. */
  malformed: number;
  /** The file ends in the middle of an event. */
  cutOff: boolean;
}

const MAX_MALFORMED = 10_000;
/** Blank lines, comments and events that hold next to nothing are allowed, but not by the million. */
const MAX_OTHER_LINES = 1_000_000;
const MAX_LINES_PER_EVENT = 4;
const MIN_CHARS_PER_EVENT = 4;
const MAX_SECONDS = 4e9;

export interface EventOptions extends ReadOptions {
  /** Is asked between chunks whether to stop. */
  until?: () => boolean;
  afterChunk?: () => Promise<void>;
}

/** Streams the events in file order. Time never runs backwards. */
export async function readEvents(
  recording: Recording,
  options: EventOptions,
  onEvent: (event: CastEvent) => void,
): Promise<Damage> {
  const { file, header, bodyStart } = recording;
  await refuseBomb(recording, options.signal);
  const damage = { malformed: 0, cutOff: false };
  let micros = 0;
  let events = 0;
  let records = 0;
  let dataChars = 0;
  let atEnd = false;
  const advance = (seconds: number): number => {
    const given = Math.round(seconds * 1e6);
    micros = Math.max(micros, header.version === 2 ? given : micros + given);
    events++;
    return micros;
  };
  const parseRecord = (text: string, start: number, end: number): void => {
    if (text.charCodeAt(0) !== 0x5b && /^\s*(?:#|$)/.test(text)) return;
    const event = parseJson(text);
    const code: unknown = header.version === 1 ? "o" : Array.isArray(event) && event[1];
    if (Array.isArray(event) && isSeconds(event[0]) && typeof code === "string") {
      const given: unknown = event[header.version === 1 ? 1 : 2];
      const data = typeof given === "string" ? given : "";
      if (code === "o" && data !== given) damage.malformed++;
      dataChars += data.length;
      if (events > MAX_OTHER_LINES + dataChars / MIN_CHARS_PER_EVENT) throw mostlyEmpty(file);
      onEvent({ micros: advance(event[0]), code, data, text, start, end, terminated: !atEnd });
    } else if (atEnd) damage.cutOff = true;
    else if (++damage.malformed > MAX_MALFORMED + events) throw mostlyMalformed(file);
  };
  const onRecord: OnRecord = (bytes, from, to, start) => {
    if (start >= bodyStart) parseRecord(bytes.toString("utf8", from, to), start, start + to - from);
    if (++records > MAX_OTHER_LINES + events * MAX_LINES_PER_EVENT) throw mostlyMalformed(file);
  };
  const splitter = header.version === 1 ? new DocumentSplitter(file, onRecord) : lineSplitter(file, onRecord);
  const onCutOff = (): void => {
    damage.cutOff = true;
  };
  for await (const chunk of readBytes(recording, { ...options, onCutOff })) {
    splitter.push(chunk);
    await options.afterChunk?.();
    if (options.until?.()) return damage;
  }
  atEnd = true;
  splitter.end();
  return damage;
}

function isSeconds(value: unknown): value is number {
  return typeof value === "number" && Math.abs(value) < MAX_SECONDS;
}

function mostlyMalformed(file: string): WatchmateError {
  return new WatchmateError(
    "bad_recording",
    `Most lines of ${file} are not asciicast events.`,
    'Each line after the header should read like [1.5, "o", "text"].',
  );
}

function mostlyEmpty(file: string): WatchmateError {
  return new WatchmateError(
    "too_large",
    `${file} has over a million events that hold next to nothing.`,
    "Check that it is a real recording.",
  );
}
