import type { Draft } from "../../agents/kit/log-entry.js";
import type { Context } from "../../core/context.js";
import type { LogEntry, Position, Session } from "../model.js";
import { entriesOf } from "../reading/entries.js";
import { type FileFingerprint, linesOf, onlyGrew, readLineRuns, takeFingerprint, withFile } from "../reading/lines.js";
import { type DecodedRecord, decodeLines, LOG_START } from "../reading/records.js";
import { readsInParts, streamLog } from "../reading/whole-log.js";
import { sourceOf } from "../sources.js";

/** A log without the output of calls that succeeded: a few per cent of the bytes, and already redacted. */
export interface ExtractedText {
  stamp: string;
  entries: LogEntry[];
  /** For JSON lines: where to go on after an append. */
  resume?: { fingerprint: FileFingerprint; offset: number; last: Position } | undefined;
}

/** Brings the text up to date, reading only what was appended where it can. */
export async function extractText(
  session: Session,
  known: ExtractedText | undefined,
  context: Context,
): Promise<ExtractedText> {
  const { stamp } = session;
  if (known?.stamp === stamp) return known;
  if (!readsInParts(session)) {
    const parts: LogEntry[][] = [];
    for await (const { records } of streamLog(session, context)) parts.push(extract(records));
    return { stamp, entries: parts.flat() };
  }
  const source = await sourceOf(session.agent);
  return withFile(session.path, async (file) => {
    const fingerprint = await takeFingerprint(file);
    const kept = known?.resume && (await onlyGrew(file, known.resume.fingerprint, fingerprint)) ? known : undefined;
    let { offset, last } = kept?.resume ?? { offset: 0, last: LOG_START };
    const entries = kept?.entries.filter((entry) => entry.line <= last.line) ?? [];
    for await (const run of readLineRuns(file, offset, context.signal)) {
      const batch = decodeLines(linesOf(run.data), last, source);
      for (const entry of extract(batch.records)) entries.push(entry);
      if (run.finished) [offset, last] = [run.offset + run.bytes, batch.last];
    }
    return { stamp, entries, resume: { fingerprint, offset, last } };
  });
}

function extract(records: readonly DecodedRecord[]): LogEntry[] {
  const entries = entriesOf(records, isSearched);
  for (const entry of entries) if (entry.role === "tool") [entry.command, entry.todos] = [undefined, undefined];
  return entries;
}

function isSearched(draft: Draft): boolean {
  if (draft.role === "signal" && draft.kind === "usage") return false;
  return draft.role !== "signal" || draft.kind !== "result" || draft.outcome !== "ok" || draft.terminal !== undefined;
}
