import type { Call } from "../../core/context.js";
import { decodeLines } from "../formats/records.js";
import type { Block } from "../model.js";
import {
  CHUNK_BYTES,
  type Checkpoint,
  type Chunk,
  linesOf,
  NEWLINE,
  onlyGrew,
  readAt,
  readChunks,
  takeCheckpoint,
  withFile,
} from "./chunks.js";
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
  checkpoint: Checkpoint;
}

/**
 * Maps a JSONL file in one scan of its bytes, without parsing it; after an append, only the new part. A block's range
 * covers each record's time. Nested ones can only widen a range, so a window is exact under any order of records.
 */
export function mapBlocks(path: string, known: BlockMap | undefined, call: Call): Promise<BlockMap> {
  return withFile(path, async (file) => {
    const checkpoint = await takeCheckpoint(file);
    const kept = known && (await onlyGrew(file, known.checkpoint, checkpoint)) ? known : undefined;
    if (kept?.checkpoint.size === checkpoint.size) return kept;
    const blocks = kept?.blocks.slice(0, kept.blocks.findLastIndex((block) => block.complete) + 1) ?? [];
    for await (const chunk of readChunks(file, blocks.at(-1)?.end ?? 0, call.signal)) {
      blocks.push(mapChunk(path, chunk, blocks.at(-1)));
      if (blocks.length % 256 === 0)
        call.progress({ done: chunk.offset, total: checkpoint.size, message: "Mapping the log" });
    }
    return { blocks, checkpoint };
  });
}

function mapChunk(path: string, chunk: Chunk, previous: MappedBlock | undefined): MappedBlock {
  const { offset, bytes, data, finished } = chunk;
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
    complete: finished && bytes >= CHUNK_BYTES / 2,
    read: async () =>
      decodeLines(linesOf(readable ? await withFile(path, (file) => readAt(file, offset, bytes)) : undefined), before),
  };
}

function countLines(data: Buffer): number {
  let count = 0;
  for (let at = data.indexOf(NEWLINE); at >= 0; at = data.indexOf(NEWLINE, at + 1)) count++;
  return count;
}
