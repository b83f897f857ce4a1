import { WatchmateError } from "../../text/errors.js";
import { redactLines } from "../../text/redact.js";
import { MASK } from "../../text/secrets/patterns.js";
import type { ShownPiece } from "./shown-piece.js";

export interface TranscriptLine {
  /** Counts from 1. */
  line: number;
  /** Seconds from the start of the recording until the text appeared. */
  time: number;
  text: string;
  /** Where its pane lay, such as "right", when a multiplexer had split the screen. */
  pane?: string;
  /** It stood in an agent's input box, and was not seen to be sent. */
  unsent?: true;
}

/** Redacted lines, packed as UTF-8 in blocks: millions of strings and objects would take several times the memory. */
export interface Transcript {
  blocks: { text: Uint8Array; times: Float64Array; panes?: string[]; unsent?: boolean[] }[];
  lineCount: number;
  chars: number;
  /** How many lines had a secret masked. */
  maskedLines: number;
}

const BLOCK_LINES = 2048;
/** A secret may run over the edge of a block, so each is redacted with this many lines from either side. */
const CONTEXT_LINES = 100;
const MAX_CHARS = 256 * 2 ** 20;

export class TranscriptWriter {
  private readonly transcript: Transcript = { blocks: [], lineCount: 0, chars: 0, maskedLines: 0 };
  private before: string[] = [];
  private readonly texts: string[] = [];
  private readonly times: number[] = [];
  private readonly panes: string[] = [];
  private readonly unsent: boolean[] = [];

  add(text: string, { seconds, place, unsent }: Pick<ShownPiece, "seconds" | "place" | "unsent">): void {
    this.panes.push(place);
    this.unsent.push(unsent === true);
    this.texts.push(text);
    this.times.push(Math.round(seconds * 1000) / 1000);
    this.transcript.chars += text.length + 1;
    if (this.transcript.chars > MAX_CHARS) {
      throw new WatchmateError(
        "too_large",
        `The recording shows more than 256 MB of distinct text by second ${Math.round(seconds)}.`,
        "Split it into shorter recordings.",
      );
    }
    if (this.texts.length === BLOCK_LINES + CONTEXT_LINES) this.pack();
  }

  finish(): Transcript {
    while (this.texts.length > 0) this.pack();
    return this.transcript;
  }

  private pack(): void {
    const { transcript, before } = this;
    const masked = redactLines([...before, ...this.texts]);
    const raw = this.texts.splice(0, BLOCK_LINES);
    const lines = masked.slice(before.length, before.length + raw.length);
    const panes = this.panes.splice(0, BLOCK_LINES);
    const unsent = this.unsent.splice(0, BLOCK_LINES);
    transcript.blocks.push({
      ...(unsent.includes(true) && { unsent }),
      ...(panes.some(Boolean) && { panes }),
      text: Buffer.from(lines.join("\n")),
      times: Float64Array.from(this.times.splice(0, BLOCK_LINES)),
    });
    transcript.lineCount += raw.length;
    transcript.maskedLines += lines.filter((line, at) => line.includes(MASK) && line !== raw[at]).length;
    this.before = raw.slice(-CONTEXT_LINES);
  }
}

/** Line numbers, both ends included. */
export interface TranscriptRange {
  first: number;
  last: number;
}

export function* linesOf({ blocks }: Transcript, { first, last }: TranscriptRange): Generator<TranscriptLine> {
  for (let index = Math.floor((first - 1) / BLOCK_LINES); index * BLOCK_LINES < last; index++) {
    const block = blocks[index];
    if (!block) return;
    const texts = Buffer.from(block.text.buffer, block.text.byteOffset, block.text.length).toString().split("\n");
    const base = index * BLOCK_LINES + 1;
    for (let at = Math.max(0, first - base); at < texts.length && base + at <= last; at++) {
      const line: TranscriptLine = { line: base + at, time: block.times[at] ?? 0, text: texts[at] ?? "" };
      const pane = block.panes?.[at];
      if (pane) line.pane = pane;
      if (block.unsent?.[at]) line.unsent = true;
      yield line;
    }
  }
}

export function timeOfLine({ blocks }: Transcript, line: number): number | undefined {
  return blocks[Math.floor((line - 1) / BLOCK_LINES)]?.times[(line - 1) % BLOCK_LINES];
}

/** The lines that appeared from `from` to `to` seconds. `last` is less than `first` when there are none. */
export function rangeBetween(transcript: Transcript, from = 0, to = Number.POSITIVE_INFINITY): TranscriptRange {
  const countWhile = (holds: (time: number) => boolean): number => {
    let [low, high] = [0, transcript.lineCount];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (holds(timeOfLine(transcript, middle) ?? 0)) low = middle;
      else high = middle - 1;
    }
    return low;
  };
  return { first: countWhile((time) => time < from) + 1, last: countWhile((time) => time <= to) };
}

/** A range in parts small enough to work through between two turns of the event loop. */
export function* slicesOf({ first, last }: TranscriptRange): Generator<TranscriptRange> {
  for (let from = first; from <= last; ) {
    const to = Math.min(last, Math.ceil(from / BLOCK_LINES) * BLOCK_LINES);
    yield { first: from, last: to };
    from = to + 1;
  }
}
