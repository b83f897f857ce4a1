import { WatchmateError } from "../../text/errors.js";
import { notARecording } from "./header.js";

const MAX_EVENT_BYTES = 16 * 2 ** 20;
const SPARE_BYTES_PER_TEXT_BYTE = 32;
export const MAX_HEADER_BYTES = 2 ** 20;

/** Gets one line or event, from `from` to `to` in `bytes`, newline included. `start` is its offset in the decompressed file. */
export type OnRecord = (bytes: Buffer, from: number, to: number, start: number) => void;

export interface Splitter {
  push(chunk: Buffer): void;
  /** Delivers what is left when the input ends. */
  end(): void;
}

/** Splits v2 and v3 into lines. */
export function lineSplitter(file: string, onRecord: OnRecord): Splitter {
  const partial = new PartialRecord(file);
  let start = 0;
  const deliver = (bytes: Buffer, from: number, to: number): void => {
    onRecord(bytes, from, to, start);
    start += to - from;
  };
  const deliverPartial = (): void => {
    const line = partial.take();
    deliver(line, 0, line.length);
  };
  return {
    push(chunk) {
      let from = 0;
      for (let to = chunk.indexOf(0x0a) + 1; to > 0; from = to, to = chunk.indexOf(0x0a, to) + 1) {
        if (partial.bytes === 0) deliver(chunk, from, to);
        else {
          partial.add(chunk.subarray(from, to));
          deliverPartial();
        }
      }
      partial.add(chunk.subarray(from));
    },
    end: () => (partial.bytes > 0 ? deliverPartial() : undefined),
  };
}

/** Splits a v1 document into the items of its `stdout` list and the rest, which is the header. */
export class DocumentSplitter implements Splitter {
  /** The document so far, with an empty `stdout`. Each character stands for a byte. */
  private rest = "";
  private readonly item: PartialRecord;
  private depth = 0;
  private inString = false;
  private escaped = false;
  private inStdout = false;
  private closed = false;
  private lastString = "";
  private spareBytes = MAX_EVENT_BYTES;

  constructor(
    private readonly file: string,
    private readonly onRecord?: OnRecord,
  ) {
    this.item = new PartialRecord(file);
  }

  /** Nothing more is to be learnt about the header. */
  get done(): boolean {
    return this.closed || this.rest.length > MAX_HEADER_BYTES;
  }

  get header(): string {
    return Buffer.from(this.rest + (this.inStdout ? "]}" : ""), "latin1").toString();
  }

  push(chunk: Buffer): void {
    let itemStart = 0;
    for (let at = 0; at < chunk.length && !this.done; at++) {
      const byte = chunk[at] ?? 0;
      const step = this.nesting(byte);
      this.depth += step;
      if (this.inString) this.spareBytes += SPARE_BYTES_PER_TEXT_BYTE;
      else if (--this.spareBytes < 0) throw notARecording(this.file, "it holds millions of blanks and little else");
      if (this.inStdout && this.depth >= 2) {
        if (step === 1 && this.depth === 3) itemStart = at;
        if (step === -1 && this.depth === 2) {
          this.item.add(chunk.subarray(itemStart, at + 1));
          this.end();
        }
        continue;
      }
      this.inStdout = byte === 0x5b && step === 1 && this.depth === 2 && this.lastString === "stdout";
      if (this.inString || byte > 0x20) this.rest += String.fromCharCode(byte);
      this.closed = step === -1 && this.depth === 0;
    }
    if (this.inStdout && this.depth > 2) this.item.add(chunk.subarray(itemStart));
  }

  end(): void {
    const item = this.item.take();
    if (item.length > 0) this.onRecord?.(item, 0, item.length, 0);
  }

  /** 1 for a byte that opens a list or an object, -1 for one that closes it, else 0. */
  private nesting(byte: number): number {
    if (this.escaped) this.escaped = false;
    else if (byte === 0x22) {
      this.inString = !this.inString;
      if (this.inString) this.lastString = "";
    } else if (this.inString) {
      this.escaped = byte === 0x5c;
      if (this.depth === 1) this.lastString += String.fromCharCode(byte);
    } else if (byte === 0x5b || byte === 0x7b) return 1;
    else if (byte === 0x5d || byte === 0x7d) return -1;
    return 0;
  }
}

/** A record that runs over several chunks. */
class PartialRecord {
  bytes = 0;
  private parts: Buffer[] = [];

  constructor(private readonly file: string) {}

  add(part: Buffer): void {
    if (part.length === 0) return;
    this.parts.push(part);
    this.bytes += part.length;
    if (this.bytes <= MAX_EVENT_BYTES) return;
    throw new WatchmateError(
      "too_large",
      `${this.file} has a line of more than 16 MB, which no recorder writes.`,
      "Check that it is a recording, or remove that line.",
    );
  }

  take(): Buffer {
    const whole = Buffer.concat(this.parts);
    this.parts = [];
    this.bytes = 0;
    return whole;
  }
}
