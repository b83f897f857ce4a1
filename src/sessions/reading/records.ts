import { type Fields, parseRecord } from "../../agents/kit/fields.js";
import type { Draft } from "../../agents/kit/log-entry.js";
import type { LogSource } from "../../agents/kit/log-source.js";
import type { Position } from "../model.js";
import { recordTime } from "../time.js";

/** What one record says, as its source gave it: neither bounded nor redacted. */
export interface DecodedRecord extends Position {
  drafts: Draft[];
}

export interface RecordBatch {
  records: DecodedRecord[];
  /** Lines that were not a JSON record, unfinished or too long. */
  skipped: number;
  /** The position of the last line. */
  last: Position;
}

export const LOG_START: Position = { line: 0, timeMs: 0 };

/** Decodes JSON lines. A record without a time takes the last one before it. Without a source, none says anything. */
export function decodeLines(lines: readonly string[], before: Position, source: LogSource | undefined): RecordBatch {
  const records: DecodedRecord[] = [];
  let skipped = 0;
  let { line, timeMs } = before;
  for (const json of lines) {
    line++;
    const record = parseRecord(json);
    if (!record && json.trim() !== "") skipped++;
    for (const each of record ? [record, ...(source?.files?.messagesIn?.(record) ?? [])] : []) {
      timeMs = timeOf(each, source) ?? timeMs;
      const drafts = source?.decode(each) ?? [];
      if (drafts.length > 0) records.push({ drafts, line, timeMs });
    }
  }
  return { records, skipped, last: { line, timeMs } };
}

export function timeOf(record: Fields, source: LogSource | undefined): number | undefined {
  return recordTime(record.timestamp) ?? source?.files?.timeOf?.(record);
}
