import fs from "node:fs/promises";
import path from "node:path";
import { parseRecord } from "../../agents/kit/fields.js";
import type { Draft } from "../../agents/kit/log-entry.js";
import type { Context } from "../../core/context.js";
import { version } from "../../core/version.js";
import { unlessMissing, writePrivateFile } from "../../system/files.js";
import { sha256 } from "../../text/format.js";
import type { Entry, Position, Session } from "../model.js";
import { entriesOf } from "../reading/entries.js";
import { type Checkpoint, linesOf, onlyGrew, readLineRuns, takeCheckpoint, withFile } from "../reading/lines.js";
import { logKey } from "../reading/reader.js";
import { decodeLines } from "../reading/records.js";
import { readsInParts, readWholeLog } from "../reading/whole-log.js";
import { sourceOf } from "../sources.js";

/** Raise this when decoding or redaction changes between releases' version numbers. */
const FORMAT = `2 ${version}`;

/** The conversation of a log without its tool traffic: about 1% of the bytes, and already redacted. */
export interface ExtractedText {
  stamp: string;
  entries: Entry[];
  /** For JSON lines: where to go on after an append. */
  resume?: { checkpoint: Checkpoint; offset: number; last: Position } | undefined;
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
    const { entries } = await (await readWholeLog(session, context)).read();
    return { stamp, entries: entries.filter(isConversation) };
  }
  return withFile(session.path, async (file) => {
    const checkpoint = await takeCheckpoint(file);
    const kept = known?.resume && (await onlyGrew(file, known.resume.checkpoint, checkpoint)) ? known : undefined;
    let { offset, last } = kept?.resume ?? { offset: 0, last: { line: 0, timeMs: 0 } };
    const entries = kept?.entries.filter((entry) => entry.line <= last.line) ?? [];
    for await (const run of readLineRuns(file, offset, context.signal)) {
      const decoded = decodeLines(linesOf(run.data), last, await sourceOf(session.agent));
      for (const entry of entriesOf(decoded.records, isConversation)) entries.push(entry);
      if (run.finished) [offset, last] = [run.offset + run.bytes, decoded.last];
    }
    return { stamp, entries, resume: { checkpoint, offset, last } };
  });
}

function isConversation(entry: Entry | Draft): boolean {
  return entry.role === "signal" ? entry.kind !== "result" : entry.role !== "tool";
}

export function textFolder(context: Context): string {
  return path.join(context.cacheDir, "sessions");
}

/** A first line with a hash of the rest makes a file that is damaged, or of another version, read as missing. */
export async function loadText(session: Session, context: Context): Promise<ExtractedText | undefined> {
  const stored = (await unlessMissing(fs.readFile(fileOf(session, context), "utf8"))) ?? "";
  const body = stored.slice(stored.indexOf("\n") + 1);
  return stored.startsWith(sealOf(body)) ? (parseRecord(body) as ExtractedText | undefined) : undefined;
}

/** The write is atomic and any version of the file can be resumed from, so servers need no lock. */
export function saveText(session: Session, text: ExtractedText, context: Context): Promise<void> {
  const body = JSON.stringify(text);
  return writePrivateFile(fileOf(session, context), sealOf(body) + body, { durable: false });
}

function sealOf(body: string): string {
  return `${FORMAT} ${sha256(body)}\n`;
}

function fileOf(session: Session, context: Context): string {
  return path.join(textFolder(context), sha256(logKey(session)).slice(0, 32));
}
