import { LRUCache } from "lru-cache";
import { type Context, perHost } from "../../core/context.js";
import type { Block, Decoded, LogEntry, LogStep, Session } from "../model.js";
import { sourceOf } from "../sources.js";
import { type BlockMap, mapBlocks } from "./block-map.js";
import { settle } from "./settle.js";
import { joinDecoded, readsInParts, readWholeLog } from "./whole-log.js";

const MAX_READERS = 16;
const MAX_DECODED_CHARS = 16_000_000;
const ENTRY_OVERHEAD_CHARS = 200;

const GAP: Decoded = { entries: [{ role: "signal", kind: "gap", line: 0, timeMs: 0 }], skipped: 0 };

/** A log as it is now, for the length of one request. */
export interface Log {
  blocks: readonly Block[];
  /** What happened in some of the blocks, in file order. */
  load: (blocks: Iterable<Block>) => Promise<Decoded & { steps: LogStep[] }>;
}

/** Owns what is known of one log, and serves its requests one after another. */
class LogReader {
  #turn: Promise<unknown> = Promise.resolve();
  #map: BlockMap | undefined;
  #whole: { stamp: string; block: Block } | undefined;

  constructor(readonly agent: string | undefined) {}

  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#turn.then(work);
    // A failure goes to its own caller, and must not stop those behind it.
    this.#turn = Promise.allSettled([result]).then(() => undefined);
    return result;
  }

  async refresh(session: Session, context: Context): Promise<readonly Block[]> {
    if (readsInParts(session)) {
      this.#map = await mapBlocks(session.path, await sourceOf(session.agent), this.#map, context);
      return this.#map.blocks;
    }
    if (this.#whole?.stamp !== session.stamp) {
      this.#whole = { stamp: session.stamp, block: await readWholeLog(session, context) };
    }
    return [this.#whole.block];
  }
}

const poolOf = perHost(() => ({
  readers: new LRUCache<string, LogReader>({ max: MAX_READERS }),
  decoded: new LRUCache<Block, Decoded>({
    maxSize: MAX_DECODED_CHARS,
    sizeCalculation: ({ entries }) => weigh(entries),
  }),
}));

export function withLog<T>(session: Session, context: Context, work: (log: Log) => Promise<T>): Promise<T> {
  const { readers, decoded } = poolOf(context);
  const known = readers.get(logKey(session));
  // A log that was empty when it was first read is claimed by an agent later.
  const reader = known && known.agent === session.agent ? known : new LogReader(session.agent);
  readers.set(logKey(session), reader);
  const held = new Map<Block, Decoded>();
  const load: Log["load"] = async (blocks) => {
    const parts: Decoded[] = [];
    let nextLine = 1;
    for (const block of [...new Set(blocks)].sort((a, b) => a.firstLine - b.firstLine)) {
      context.signal.throwIfAborted();
      const part = held.get(block) ?? decoded.get(block) ?? (await block.read());
      held.set(block, part);
      decoded.set(block, part);
      if (block.firstLine > nextLine) parts.push(GAP);
      parts.push(part);
      nextLine = block.lastLine + 1;
    }
    const { entries, skipped } = joinDecoded(parts);
    return { steps: settle(entries, session), entries, skipped };
  };
  return reader.inTurn(async () => work({ blocks: await reader.refresh(session, context), load }));
}

/** Waits for the log's turn without taking a place in the pool, so that a search of many logs drives no reader out. */
export function inLogTurn<T>(session: Session, context: Context, work: () => Promise<T>): Promise<T> {
  return poolOf(context).readers.peek(logKey(session))?.inTurn(work) ?? work();
}

export function logKey({ path, id, storage }: Session): string {
  return storage === "database" ? `${path}#${id}` : path;
}

export function weigh(entries: readonly LogEntry[]): number {
  const chars = (entry: LogEntry): number =>
    entry.role === "signal" ? (entry.kind === "result" ? entry.output.length : 0) : entry.text.length;
  return entries.reduce((sum, entry) => sum + ENTRY_OVERHEAD_CHARS + chars(entry), 1000);
}

/** The first of these blocks, until they hold `maxBytes`. */
export function takeBytes(blocks: readonly Block[], maxBytes: number): Block[] {
  let bytes = 0;
  return blocks.filter((block) => {
    const within = bytes < maxBytes;
    bytes += block.bytes;
    return within;
  });
}

/** What to tell the caller about a reading that was not clean. */
export function readingWarnings(log: Log, found: { skipped: number; anyMessage: boolean }): string[] {
  const { skipped, anyMessage } = found;
  const empty = (log.blocks.at(-1)?.lastLine ?? 0) === 0;
  const unknown =
    "No message was found although the log is not empty: it has no conversation yet, or is in an unknown format.";
  return [
    ...(anyMessage ? [] : [empty ? "The log is empty." : unknown]),
    ...(skipped > 0
      ? [`Skipped ${skipped} ${skipped === 1 ? "line that is" : "lines that are"} damaged, unfinished or too long.`]
      : []),
  ];
}
