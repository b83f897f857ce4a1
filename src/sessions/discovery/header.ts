import path from "node:path";
import { parseRecord } from "../../agents/kit/fields.js";
import type { SessionHeader } from "../../agents/kit/session.js";
import { isZstd } from "../../system/zstd.js";
import { decodeText } from "../../text/decode.js";
import { readAt, withFile } from "../reading/lines.js";
import { zstdLines } from "../reading/zstd.js";
import { sourcesOf } from "../sources.js";
import { recordTime } from "../time.js";

/** Most logs say what they are in the first few lines; one that opens with a pasted image takes more. */
const HEAD_BYTES = [16 * 1024, 256 * 1024, 4 * 1024 * 1024];

interface LogStart {
  storage: SessionHeader["storage"];
  lines: string[];
  whole: boolean;
}

/** `owner` is the agent in whose folder the file lies. Any other file is that of the first source to claim a record. */
export async function readHeader(file: string, signal: AbortSignal, owner?: string): Promise<SessionHeader> {
  const name = path.basename(file).replace(/\.jsonl?(?:\.zst)?$/, "");
  const sources = await sourcesOf(owner);
  const header: SessionHeader = { id: name, agent: owner, path: file, storage: "lines" };
  for (const bytes of HEAD_BYTES) {
    const { storage, lines, whole } = await readHead(file, bytes, signal);
    header.storage = storage;
    for (const line of lines) {
      const record = parseRecord(line) ?? {};
      header.startedMs ??= recordTime(record.timestamp);
      header.agent ??= sources.find(({ source }) => source.files?.claims(record))?.agent;
      const format = sources.find(({ agent }) => agent === header.agent)?.source.files;
      const found = await format?.header(record, { path: file, name });
      if (found) return { ...header, ...found };
    }
    if (whole) break;
  }
  return header;
}

/** The first lines of a log. For a JSON document, one line with its leading fields. */
export async function readHead(file: string, bytes: number, signal: AbortSignal): Promise<LogStart> {
  const data = await withFile(file, (handle) => readAt(handle, 0, bytes));
  if (data.toString("latin1", 0, 15) === "SQLite format 3") return { storage: "database", lines: [], whole: true };
  if (isZstd(data)) {
    for await (const lines of zstdLines(file, signal)) return { storage: "zstd", lines, whole: true };
  }
  const content = decodeText(data);
  const start = content.slice(0, 2000).trim();
  const messagesAt = start.search(/"messages"\s*:/);
  const leading = `${start.slice(0, messagesAt)}"messages":[]}`;
  if (messagesAt > 0 && parseRecord(leading)) return { storage: "document", lines: [leading], whole: true };
  // Only UTF-8 can be cut into lines as bytes, and JSON in UTF-8 has no zero byte.
  const inOnePiece = /^\{[ \r]*\n\s*"/.test(start) || data.subarray(0, 4).includes(0);
  return { storage: inOnePiece ? "document" : "lines", lines: content.split("\n"), whole: data.length < bytes };
}
