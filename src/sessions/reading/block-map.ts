import type { LogSource } from "../../agents/kit/log-source.js";
import type { CallContext } from "../../core/context.js";
import type { Block } from "../model.js";
import { entriesOf } from "./entries.js";
import {
  type FileFingerprint,
  type LineRun,
  linesOf,
  NEWLINE,
  onlyGrew,
  RUN_BYTES,
  readAt,
  readLineRuns,
  refuseIfMostlyEmpty,
  takeFingerprint,
  withFile,
} from "./lines.js";
import { decodeLines } from "./records.js";
import { timesIn } from "./timestamps.js";

interface MappedBlock extends Block {
  end: number;
  /** The last time in the block, which an untimed record at the start of the next one takes. */
  lastMs: number;
  /** Neither short nor unfinished, so no append can change it. */
  complete: boolean;
}

export interface BlockMap {
  blocks: readonly MappedBlock[];
  fingerprint: FileFingerprint;
}

/**
 * Maps a JSONL file in one scan of its bytes, without parsing it; after an append, only the new part. A block's range
 * covers each record's time. Nested ones can only widen a range, so a window is exact under any order of records.
 */
export function mapBlocks(
  path: string,
  source: LogSource | undefined,
  known: BlockMap | undefined,
  call: CallContext,
): Promise<BlockMap> {
  return withFile(path, async (file) => {
    const fingerprint = await takeFingerprint(file);
    const kept = known && (await onlyGrew(file, known.fingerprint, fingerprint)) ? known : undefined;
    if (kept?.fingerprint.size === fingerprint.size) return kept;
    const blocks = kept?.blocks.slice(0, kept.blocks.findLastIndex((block) => block.complete) + 1) ?? [];
    for await (const run of readLineRuns(file, blocks.at(-1)?.end ?? 0, call.signal)) {
      const block = mapRun(path, source, run, blocks.at(-1));
      refuseIfMostlyEmpty(path, block.lastLine, block.end);
      blocks.push(block);
      if (blocks.length % 256 === 0)
        call.progress({ done: run.offset, total: fingerprint.size, message: "Mapping the log" });
    }
    return { blocks, fingerprint };
  });
}

function mapRun(
  path: string,
  source: LogSource | undefined,
  run: LineRun,
  previous: MappedBlock | undefined,
): MappedBlock {
  const { offset, bytes, data, finished } = run;
  const before = { line: previous?.lastLine ?? 0, timeMs: previous?.lastMs ?? 0 };
  const times = data ? timesIn(data, before.timeMs) : [];
  const readable = data !== undefined;
  return {
    firstLine: before.line + 1,
    lastLine: before.line + (data && finished ? countLines(data) : 1),
    minMs: times.reduce((least, time) => Math.min(least, time), before.timeMs),
    maxMs: times.reduce((most, time) => Math.max(most, time), before.timeMs),
    lastMs: times.at(-1) ?? before.timeMs,
    bytes,
    end: offset + bytes,
    complete: finished && bytes >= RUN_BYTES / 2,
    async read() {
      const lines = linesOf(readable ? await withFile(path, (file) => readAt(file, offset, bytes)) : undefined);
      const { records, skipped } = decodeLines(lines, before, source);
      return { entries: entriesOf(records), skipped };
    },
  };
}

function countLines(data: Buffer): number {
  let count = 0;
  for (let at = data.indexOf(NEWLINE); at >= 0; at = data.indexOf(NEWLINE, at + 1)) count++;
  return count;
}
