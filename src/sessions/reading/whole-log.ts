import type { Context } from "../../core/context.js";
import { readSmallText } from "../../system/files.js";
import { decodeGemini } from "../formats/gemini.js";
import { decodeLines, place } from "../formats/records.js";
import { parseRecord, records, text } from "../json.js";
import type { Block, Decoded, Entry, Session } from "../model.js";
import { recordTime } from "../time.js";
import { readOpencodeSession } from "./opencode-store.js";
import { zstdLines } from "./zstd.js";

const MAX_DOCUMENT_BYTES = 128 * 1024 * 1024;

type Whole = Decoded & { lines: number };

/** A log that cannot be read in parts is one block. */
export async function readWholeLog(session: Session, context: Context): Promise<Block> {
  const decoded = await decode(session, context);
  const always = { minMs: Number.NEGATIVE_INFINITY, maxMs: Number.POSITIVE_INFINITY };
  return { firstLine: 1, lastLine: decoded.lines, ...always, bytes: 0, read: async () => decoded };
}

function decode(session: Session, context: Context): Promise<Whole> {
  if (session.storage === "database") return readOpencodeSession(session, context);
  return session.storage === "zstd" ? readCompressed(session.path, context.signal) : readDocument(session.path);
}

async function readCompressed(path: string, signal: AbortSignal): Promise<Whole> {
  const parts: Decoded[] = [];
  let before = { line: 0, timeMs: 0 };
  for await (const lines of zstdLines(path, signal)) {
    const decoded = decodeLines(lines, before);
    parts.push(decoded);
    before = decoded.last;
  }
  return { ...joinDecoded(parts), lines: before.line };
}

export function joinDecoded(parts: readonly Decoded[]): Decoded {
  return {
    entries: parts.flatMap((part) => part.entries),
    skipped: parts.reduce((sum, part) => sum + part.skipped, 0),
  };
}

/** Gemini CLI's single JSON object, up to 0.38; or JSON lines that were saved as UTF-16. */
async function readDocument(path: string): Promise<Whole> {
  const content = await readSmallText(path, "session log in one JSON document", MAX_DOCUMENT_BYTES);
  const lines = content.split("\n");
  const document = parseRecord(content);
  if (!document) return { ...decodeLines(lines, { line: 0, timeMs: 0 }), lines: lines.length };
  const lineOfId = new Map(lines.map((line, index) => [/^\s{0,16}"id": ?"([^"]+)"/.exec(line)?.[1], index + 1]));
  let position = { line: 0, timeMs: 0 };
  const entries = records(document.messages).flatMap((message): Entry[] => {
    // Where the document is one line, the messages are simply numbered.
    const line = Math.max(position.line + 1, lineOfId.get(text(message.id)) ?? 0);
    position = { line, timeMs: recordTime(message.timestamp) ?? position.timeMs };
    return place(decodeGemini(message), position);
  });
  return { entries, skipped: 0, lines: Math.max(lines.length, position.line) };
}
