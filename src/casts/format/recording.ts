import { WatchmateError } from "../../support/errors.js";
import { openSource, type Reading, readBytes, type Source } from "./bytes.js";
import { type Header, isObject, notARecording, parseHeader, parseJson } from "./header.js";
import { DocumentSplitter, lineSplitter, MAX_HEADER_BYTES, type OnRecord } from "./split.js";

export interface Recording extends Source {
  header: Header;
  /** The offset just after the header's line, in the decompressed file. 0 in v1. */
  bodyStart: number;
  /** How the header's line ends; empty when the file ends with it. */
  newline: string;
}

export interface CastEvent {
  /** Since the start. Whole microseconds add up without the drift of fractions. */
  micros: number;
  /** `o` output, `i` keystrokes, `m` marker, `r` resize, `x` exit, or a code that is not known. */
  code: string;
  data: string;
  /** Where its line lies in the decompressed file, newline included. */
  start: number;
  end: number;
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
const MAX_SECONDS = 4e9;

/** Reads the header, and refuses what is not a recording. */
export async function openRecording(file: string, signal: AbortSignal): Promise<Recording> {
  const source = await openSource(file);
  const head = await readHead(source, signal);
  const lead = /^(?:\xef\xbb\xbf)?[ \t\r\n]*/.exec(head.toString("latin1"))?.[0].length ?? 0;
  if (head[lead] !== 0x7b) throw notARecording(file, describeStart(head, lead));
  const bodyStart = head.indexOf(0x0a, lead) + 1 || head.length;
  const first = parseJson(head.toString("utf8", lead, bodyStart));
  if (isObject(first) && first.version !== 1) {
    return {
      ...source,
      header: parseHeader(first, file),
      bodyStart,
      newline: /\r?\n$/.exec(head.toString("latin1", bodyStart - 2, bodyStart))?.[0] ?? "",
    };
  }
  // The keys of v1 come in any order, so its size may follow all of its output.
  const document = new DocumentSplitter(file);
  for await (const chunk of readBytes(source, { signal })) {
    document.push(chunk);
    if (document.done) break;
  }
  const header = parseHeader(parseJson(document.header.trimStart()), file);
  if (header.version !== 1) throw notARecording(file, "its header takes more than one line");
  if (!Array.isArray(header.fields.stdout)) throw notARecording(file, "it has no stdout list");
  return { ...source, header, bodyStart: 0, newline: "\n" };
}

/** Streams the events in file order. Time never runs backwards. `until` is asked between chunks whether to stop. */
export async function readEvents(
  recording: Recording,
  reading: Reading & { until?: () => boolean; afterChunk?: () => Promise<void> },
  onEvent: (event: CastEvent) => void,
): Promise<Damage> {
  const { file, header, bodyStart } = recording;
  const damage = { malformed: 0, cutOff: false };
  let micros = 0;
  let events = 0;
  let atEnd = false;
  const onRecord: OnRecord = (text, start, end) => {
    if (start < bodyStart || (text.charCodeAt(0) !== 0x5b && /^\s*(?:#|$)/.test(text))) return;
    const event = parseJson(text);
    const code: unknown = header.version === 1 ? "o" : Array.isArray(event) && event[1];
    if (Array.isArray(event) && isSeconds(event[0]) && typeof code === "string") {
      const given = Math.round(event[0] * 1e6);
      const data: unknown = event[header.version === 1 ? 1 : 2];
      micros = Math.max(micros, header.version === 2 ? given : micros + given);
      events++;
      if (code === "o" && typeof data !== "string") damage.malformed++;
      onEvent({ micros, code, data: typeof data === "string" ? data : "", start, end, terminated: !atEnd });
    } else if (atEnd) damage.cutOff = true;
    else if (++damage.malformed > MAX_MALFORMED + events) throw mostlyMalformed(file);
  };
  const splitter = header.version === 1 ? new DocumentSplitter(file, onRecord) : lineSplitter(file, onRecord);
  const onCutOff = (): void => {
    damage.cutOff = true;
  };
  for await (const chunk of readBytes(recording, { ...reading, onCutOff })) {
    splitter.push(chunk);
    await reading.afterChunk?.();
    if (reading.until?.()) return damage;
  }
  atEnd = true;
  splitter.end();
  return damage;
}

function isSeconds(value: unknown): value is number {
  return typeof value === "number" && Math.abs(value) < MAX_SECONDS;
}

async function readHead(source: Source, signal: AbortSignal): Promise<Buffer> {
  let head = Buffer.alloc(0);
  for await (const chunk of readBytes(source, { signal })) {
    head = Buffer.concat([head, chunk]);
    if (head.length >= MAX_HEADER_BYTES || head.includes(0x0a, Math.max(0, head.indexOf(0x7b)))) break;
  }
  return head;
}

function describeStart(head: Buffer, lead: number): string {
  if (lead === head.length) return "it is empty";
  return /^(?:fffe|feff)/.test(head.toString("hex", 0, 2)) ? "it is in UTF-16" : "it does not start with a JSON header";
}

function mostlyMalformed(file: string): WatchmateError {
  return new WatchmateError(
    "bad_recording",
    `Most lines of ${file} are not asciicast events.`,
    'Each line after the header should read like [1.5, "o", "text"].',
  );
}
