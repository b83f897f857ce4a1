import { setImmediate as nextTurn } from "node:timers/promises";
import { takeFitting } from "../core/budget.js";
import type { Context } from "../core/context.js";
import { resolvePath } from "../system/files.js";
import { WatchmateError } from "../text/errors.js";
import { clip, oneLine } from "../text/format.js";
import { playerTime, playerTimeField } from "./clock.js";
import { openRecording, type Recording } from "./format/recording.js";
import { loadReplay } from "./load.js";
import { labelled } from "./transcript/numbered.js";
import { type Replay, safeLabel, screenAt } from "./transcript/replay.js";
import {
  linesOf,
  rangeBetween,
  type Transcript,
  type TranscriptLine,
  type TranscriptRange,
} from "./transcript/store.js";

export interface CastReadRequest {
  path: string;
  from?: number | undefined;
  to?: number | undefined;
  search?: string | undefined;
  /** The first line of the page. */
  firstLine?: number | undefined;
}

/** What a line costs beyond its text: its number, and a share of the times. */
const LINE_OVERHEAD_CHARS = 14;

/** One page of a recording's transcript, with its markers and statistics. */
export async function readCast(request: CastReadRequest, pageChars: number, context: Context) {
  const recording = await openRecording(resolvePath(request.path, context), context.signal);
  const replay = await loadReplay(recording, context);
  const { from = 0, to = Number.POSITIVE_INFINITY, firstLine = 1 } = request;
  const window = rangeBetween(replay.transcript, from, to);
  const range = { first: Math.max(window.first, firstLine), last: window.last };
  const markers = replay.markers
    .filter(({ timestamp }) => timestamp >= from && timestamp <= to)
    .map((marker) => ({ ...marker, ...playerTimeField(replay.pauses, marker.timestamp) }));
  return {
    path: recording.file,
    stats: statsOf(recording, replay),
    markers,
    ...(await readPage(replay.transcript, range, request.search, pageChars, context.signal)),
  };
}

export async function readScreen(path: string, seconds: number, context: Context) {
  const recording = await openRecording(resolvePath(path, context), context.signal);
  const onProgress = (share: number): void =>
    context.progress({ done: Math.floor(share * 100), total: 100, message: "Replaying the recording" });
  const text = await screenAt(recording, seconds, { signal: context.signal, onProgress });
  return { path: recording.file, screen: { time: seconds, text } };
}

export function statsOf({ header, compression, stats }: Recording, replay: Replay) {
  const { transcript, seconds, pauses } = replay;
  const skipped = Object.entries(replay.skipped).filter(([, count]) => count > 0);
  return {
    version: header.version,
    ...(compression !== "none" && { compression }),
    ...(header.title && { title: safeLabel(header.title) }),
    cols: header.cols,
    rows: header.rows,
    duration: seconds,
    ...(pauses.length > 0 && { player_duration: playerTime(pauses, seconds) }),
    ...(replay.exitStatus && { exit_status: replay.exitStatus }),
    bytes: stats.size,
    events: replay.events,
    output_chars: replay.outputChars,
    transcript_lines: transcript.lineCount,
    transcript_chars: transcript.chars,
    ...(transcript.maskedLines > 0 && { masked_lines: transcript.maskedLines }),
    ...(skipped.length > 0 && { skipped: Object.fromEntries(skipped) }),
  };
}

async function readPage(
  transcript: Transcript,
  range: TranscriptRange,
  search: string | undefined,
  pageChars: number,
  signal: AbortSignal,
) {
  const all = linesOf(transcript, range);
  const found = search === undefined ? undefined : await matching(all, search, pageChars / LINE_OVERHEAD_CHARS, signal);
  const taken = takeFitting(found?.first ?? all, pageChars, (line) => labelled(line).length + LINE_OVERHEAD_CHARS);
  const lines = taken.map((line) => ({ ...line, text: clip(line.text, pageChars) }));
  const remaining = (found?.count ?? range.last - range.first + 1) - lines.length;
  const next = found ? found.first[lines.length]?.line : range.first + lines.length;
  return { lines, ...(remaining > 0 && { cursor: `L${next}`, remaining_lines: remaining }) };
}

export function parseCursor(cursor: string): number {
  const line = /^L?([1-9]\d{0,9})$/.exec(cursor)?.[1];
  if (line) return Number(line);
  throw new WatchmateError(
    "usage",
    "The cursor is not one that read_cast gave.",
    "Pass it as it came, such as L120, or leave it out.",
  );
}

/** The lines that hold the text, whatever its case and spacing. A phrase that a program wrapped gives both lines. */
async function matching(lines: Iterable<TranscriptLine>, search: string, mostOnPage: number, signal: AbortSignal) {
  const found: { first: TranscriptLine[]; count: number } = { first: [], count: 0 };
  const add = (line: TranscriptLine): void => {
    if (found.count++ <= mostOnPage + 1) found.first.push(line);
  };
  const wanted = oneLine(search).toLowerCase();
  let previous: { line: TranscriptLine; text: string; matched: boolean } | undefined;
  for (const line of lines) {
    if (line.line % 8192 === 0) await nextTurn(undefined, { signal });
    const text = oneLine(line.text).toLowerCase();
    let matched = text.includes(wanted);
    if (
      !matched &&
      previous &&
      wanted.includes(" ") &&
      `${previous.text.slice(1 - wanted.length)} ${text}`.includes(wanted)
    ) {
      if (!previous.matched) add(previous.line);
      matched = true;
    }
    if (matched) add(line);
    previous = { line, text, matched };
  }
  return found;
}
