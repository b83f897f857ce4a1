import path from "node:path";
import type { Context } from "../../core/context.js";
import { unlessMissing } from "../../system/files.js";
import { decodeLines, safeLine } from "../formats/records.js";
import { type Fields, fields, parseRecord, text } from "../json.js";
import { messagesOf, type Session } from "../model.js";
import { linesOf, readAt, withFile } from "../reading/chunks.js";
import { settle } from "../reading/settle.js";
import { recordTime } from "../time.js";
import { agentFolders } from "./folders.js";
import { readHead, readSideFile } from "./header.js";

const END_BYTES = 128 * 1024;
const MAX_TITLE_CHARS = 80;

/** Adds each session's title and the time of its last record, from the two ends of its log. Newest first. */
export async function withDetails(sessions: readonly Session[], context: Context): Promise<Session[]> {
  const names = sessions.some(({ agent }) => agent === "codex") ? await codexNames(context) : undefined;
  const detailed: Session[] = [];
  for (const session of sessions) {
    const found = session.storage === "database" ? undefined : await unlessMissing(readEnds(session, context.signal));
    const title = safeLine(names?.get(session.id) || found?.title || session.title || "", MAX_TITLE_CHARS);
    detailed.push({ ...session, title: title || undefined, updatedMs: found?.lastMs ?? session.updatedMs });
  }
  return detailed.sort((a, b) => b.updatedMs - a.updatedMs);
}

/** The names that Codex 0.177 shows in its title, by thread. A later line renames. */
export async function codexNames(context: Context): Promise<Map<string, string>> {
  const index = await readSideFile(path.join(agentFolders(context).codex, "session_index.jsonl"));
  const rows = index.split("\n").map((line) => parseRecord(line) ?? {});
  return new Map(rows.map((row) => [text(row.id), text(row.thread_name)]));
}

async function readEnds(session: Session, signal: AbortSignal): Promise<{ title: string; lastMs: number | undefined }> {
  const { lines: head, whole } = await readHead(session.path, END_BYTES, signal);
  const tail = whole || session.storage !== "lines" ? [] : await readTail(session.path);
  const all = [...head, ...tail].map((line) => parseRecord(line) ?? {});
  const newest = (pick: (record: Fields) => unknown): string =>
    all.map((record) => text(pick(record))).findLast(Boolean) ?? "";
  const [opening] = messagesOf(settle(decodeLines(head, { line: 0, timeMs: 0 }).entries, session)).filter(
    ({ role, mark }) => role !== "assistant" && mark !== "inherited",
  );
  const title =
    newest((record) => record.customTitle) ||
    newest((record) => record.aiTitle ?? fields(record.payload).thread_name) ||
    (session.parent === undefined && newest((record) => record.summary ?? fields(record.$set).summary)) ||
    opening?.text;
  const lastMs = all.reduce(
    (last, record) => Math.max(last, recordTime(record.lastUpdated ?? record.timestamp) ?? 0),
    0,
  );
  // The end of a compressed log is out of reach, and a tail inside one long line shows no record.
  const sawEnd = session.storage !== "zstd" && (whole || all.slice(head.length).some((record) => record.timestamp));
  return { title: title ?? "", lastMs: sawEnd && lastMs > 0 ? lastMs : undefined };
}

function readTail(file: string): Promise<string[]> {
  return withFile(file, async (handle) =>
    linesOf(await readAt(handle, Math.max(0, (await handle.stat()).size - END_BYTES), END_BYTES)),
  );
}
