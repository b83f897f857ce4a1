import { clip, oneLine, printable } from "../../text/format.js";
import { redact } from "../../text/redact.js";
import { type Fields, fields, parseRecord, records } from "../json.js";
import type { Agent, Decoded, Draft, Entry, Position } from "../model.js";
import { recordTime } from "../time.js";
import { decodeClaude } from "./claude.js";
import { decodeCodex } from "./codex.js";
import { decodeGemini } from "./gemini.js";

const MAX_MESSAGE_CHARS = 200_000;
const MAX_CALL_CHARS = 300;
const MAX_FILES_PER_CALL = 200;
/** Redaction sees this far beyond a cut, so that a secret which the cut would halve is still recognised. */
const SECRET_MARGIN_CHARS = 4096;

const DECODERS = { claude: decodeClaude, codex: decodeCodex, gemini: decodeGemini };

/** Each record shows whose it is, so any part of a log can be decoded without reading what comes before. */
export function writerOf(record: Fields): Exclude<Agent, "opencode"> | undefined {
  if ("payload" in record) return "codex";
  if ("message" in record || "attachment" in record || "parentUuid" in record) return "claude";
  const gemini = "projectHash" in record || "$set" in record || "$rewindTo" in record;
  return gemini || ("id" in record && "type" in record && "content" in record) ? "gemini" : undefined;
}

/** Decodes JSON lines. A record without a time takes the last one before it. Gives the position of the last line. */
export function decodeLines(lines: readonly string[], before: Position): Decoded & { last: Position } {
  const entries: Entry[] = [];
  let skipped = 0;
  let { line, timeMs } = before;
  for (const json of lines) {
    line++;
    const record = parseRecord(json);
    if (!record && json.trim() !== "") skipped++;
    // Gemini CLI can write a whole history as one record.
    for (const each of record ? [record, ...records(record.messages ?? fields(record.$set).messages)] : []) {
      timeMs = recordTime(each.timestamp) ?? timeMs;
      const writer = writerOf(each);
      if (writer) for (const entry of place(DECODERS[writer](each), { line, timeMs })) entries.push(entry);
    }
  }
  return { entries, skipped, last: { line, timeMs } };
}

/** The one way from a log's text into the model: all that comes out is printable, redacted and bounded. */
export function place(drafts: readonly Draft[], position: Position): Entry[] {
  return drafts.flatMap((draft): Entry[] => {
    if (draft.role === "signal") return [{ ...draft, ...position }];
    if (draft.role === "tool") {
      const files = draft.files.slice(0, MAX_FILES_PER_CALL).map((use) => ({ ...use, path: safeLine(use.path, 1000) }));
      return [{ ...draft, ...position, files, text: safeLine(draft.text, MAX_CALL_CHARS) }];
    }
    const text = clip(masked(draft.text, MAX_MESSAGE_CHARS).trim(), MAX_MESSAGE_CHARS);
    return text === "" ? [] : [{ ...draft, ...position, text }];
  });
}

export function safeLine(raw: string, maxChars: number): string {
  return clip(oneLine(masked(raw, maxChars)), maxChars);
}

function masked(raw: string, maxChars: number): string {
  return redact(printable(raw.slice(0, maxChars + SECRET_MARGIN_CHARS)));
}
