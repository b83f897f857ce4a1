import fs from "node:fs/promises";
import { parseRecord, text } from "../../agents/kit/fields.js";
import type { LogSource } from "../../agents/kit/log-source.js";
import type { Context } from "../../core/context.js";
import { readSmallText } from "../../system/files.js";
import { readDatabase } from "../../system/sqlite.js";
import { WatchmateError } from "../../text/errors.js";
import { earlierParts } from "../discovery/earlier-parts.js";
import type { Block, Decoded, Session } from "../model.js";
import { sourceOf } from "../sources.js";
import { entriesOf } from "./entries.js";
import { linesOf, readLineRuns } from "./lines.js";
import { decodeLines, LOG_START, type RecordBatch, timeOf } from "./records.js";
import { zstdLines } from "./zstd.js";

const MAX_DOCUMENT_BYTES = 128 * 1024 * 1024;
/** A line that is no record costs far more than one that is. */
const MAX_JUNK_LINES = 20_000;

/** Whether any run of the log's lines can be read without those before it. */
export function readsInParts({ storage, continues }: Session): boolean {
  return storage === "lines" && !continues;
}

/** A log that cannot be read in parts is one block. */
export async function readWholeLog(session: Session, context: Context): Promise<Block> {
  const parts: Decoded[] = [];
  let lastLine = 0;
  for await (const { records, skipped, last } of streamLog(session, context)) {
    parts.push({ entries: entriesOf(records), skipped });
    lastLine = last.line;
  }
  const decoded = joinDecoded(parts);
  const always = { minMs: Number.NEGATIVE_INFINITY, maxMs: Number.POSITIVE_INFINITY };
  return { firstLine: 1, lastLine, ...always, bytes: 0, read: async () => decoded };
}

export function joinDecoded(parts: readonly Decoded[]): Decoded {
  return {
    entries: parts.flatMap((part) => part.entries),
    skipped: parts.reduce((sum, part) => sum + part.skipped, 0),
  };
}

/** All of a log's records, some at a time. Where it continues other files, their lines are counted first. */
export async function* streamLog(session: Session, context: Context): AsyncGenerator<RecordBatch> {
  const source = await sourceOf(session.agent);
  if (session.storage === "database") return yield await readRows(session, source, context);
  if (session.storage === "document") return yield await readDocument(session.path, source);
  let [before, skipped] = [LOG_START, 0];
  const own = { ...session, bytes: Number.POSITIVE_INFINITY };
  for (const { path, storage, bytes } of [...(await earlierParts(session, context)), own]) {
    let left = bytes;
    for await (const lines of storage === "zstd" ? zstdLines(path, context.signal) : plainLines(path, context.signal)) {
      const kept = lines.filter((line) => {
        left -= Buffer.byteLength(line) + 1;
        return left >= 0;
      });
      const batch = decodeLines(kept, before, source);
      skipped += batch.skipped;
      if (skipped > Math.max(MAX_JUNK_LINES, batch.last.line / 2))
        throw new WatchmateError("bad_log", `Most lines of ${path} are no records.`, "Check that it is a session log.");
      yield batch;
      before = batch.last;
      if (left <= 0) break;
    }
  }
}

async function* plainLines(path: string, signal: AbortSignal): AsyncGenerator<string[]> {
  const file = await fs.open(path);
  try {
    for await (const run of readLineRuns(file, 0, signal)) yield linesOf(run.data);
  } finally {
    await file.close();
  }
}

/** A database has no lines, so a record's number in its session stands for one. */
export async function readRows(
  session: Session,
  source: LogSource | undefined,
  context: Context,
  lastMessages?: number,
): Promise<RecordBatch> {
  const rows = await readDatabase(
    session.path,
    context,
    (query) => source?.database?.records(query, session, lastMessages) ?? [],
  );
  return {
    records: rows.map(({ record, timeMs }, at) => ({
      drafts: (record && source?.decode(record)) ?? [],
      line: at + 1,
      timeMs,
    })),
    skipped: rows.filter(({ record }) => !record).length,
    last: { line: rows.length, timeMs: rows.at(-1)?.timeMs ?? 0 },
  };
}

/** One JSON object that holds all the messages; or JSON lines that were saved as UTF-16. */
async function readDocument(path: string, source: LogSource | undefined): Promise<RecordBatch> {
  const content = await readSmallText(path, "session log in one JSON document", MAX_DOCUMENT_BYTES);
  const lines = content.split("\n");
  const document = parseRecord(content);
  if (!document) return decodeLines(lines, LOG_START, source);
  const lineOfId = new Map(lines.map((line, index) => [/^\s{0,16}"id": ?"([^"]+)"/.exec(line)?.[1], index + 1]));
  let position = LOG_START;
  const records = (source?.files?.messagesIn?.(document) ?? [document]).map((message) => {
    // Where the document is one line, the messages are simply numbered.
    const line = Math.max(position.line + 1, lineOfId.get(text(message.id)) ?? 0);
    position = { line, timeMs: timeOf(message, source) ?? position.timeMs };
    return { drafts: source?.decode(message) ?? [], ...position };
  });
  return { records, skipped: 0, last: { ...position, line: Math.max(lines.length, position.line) } };
}
