import { WatchmateError } from "../../text/errors.js";
import { clip } from "../../text/format.js";
import { isMessage, isSpeech, type LogStep } from "../model.js";
import { type Log, readingWarnings, takeBytes } from "./reader.js";
import { LOOK_AROUND_BYTES } from "./window.js";

const BATCH_BYTES = 8 * 1024 * 1024;

export type LogLineRange = readonly [first: number, last: number];

export interface RangeRequest {
  lines?: LogLineRange | undefined;
  fromMs?: number | undefined;
  toMs?: number | undefined;
  /** Also tool calls, summaries, and subagents that are logged inline. */
  tools?: boolean | undefined;
  /** Reading stops once more text than this has been found. */
  enoughChars: number;
}

export interface Range {
  steps: LogStep[];
  /** Set when reading stopped before the end of the range. */
  unreadFromLine: number | undefined;
  warnings: string[];
}

/** The steps in a range of lines and times, in file order. */
export async function readRange(log: Log, request: RangeRequest): Promise<Range> {
  const { fromMs = Number.NEGATIVE_INFINITY, toMs = Number.POSITIVE_INFINITY } = request;
  const [first, last] = request.lines ?? [1, Number.POSITIVE_INFINITY];
  const wanted = log.blocks.filter(
    (block) => block.lastLine >= first && block.firstLine <= last && block.maxMs >= fromMs && block.minMs <= toMs,
  );
  const inRange = (step: LogStep): boolean =>
    step.line >= first && step.line <= last && step.timeMs >= fromMs && step.timeMs <= toMs;
  for (let bytes = BATCH_BYTES; ; bytes *= 4) {
    const chosen = takeBytes(wanted, bytes);
    const [start, end] = [chosen[0]?.firstLine ?? 0, chosen.at(-1)?.lastLine ?? 0];
    const before = takeBytes(log.blocks.filter((block) => block.lastLine < start).reverse(), BATCH_BYTES);
    const after = takeBytes(
      log.blocks.filter((block) => block.firstLine > end),
      LOOK_AROUND_BYTES,
    );
    const { steps: all, skipped } = await log.load([...before, ...chosen, ...after]);
    const steps = all.filter((step) => step.line <= end && inRange(step) && (request.tools || isMessage(step)));
    const chars = steps.reduce((sum, step) => sum + step.text.length, 0);
    if (chars > request.enoughChars || chosen.length === wanted.length) {
      const anyMessage = all.some(isSpeech) || chosen.length < log.blocks.length;
      return {
        steps,
        unreadFromLine: wanted[chosen.length]?.firstLine,
        warnings: readingWarnings(log, { skipped, anyMessage }),
      };
    }
  }
}

/** `120-180`, `120`, or `120-` for the rest of the log. */
export function parseLines(given: string | number): LogLineRange {
  const [, first, dash, last] = /^L?(\d{1,12})(?: ?(-|–|:|\.\.) ?L?(\d{1,12})?)?$/i.exec(String(given).trim()) ?? [];
  const range = [Number(first), dash ? Number(last ?? Number.POSITIVE_INFINITY) : Number(first)] as const;
  if (range[0] >= 1 && range[1] >= range[0]) return range;
  throw new WatchmateError(
    "usage",
    `${JSON.stringify(clip(String(given), 60))} is not a range of lines.`,
    'Give "120-180", "120", or "120-" for the rest; lines count from 1.',
  );
}
