import fs from "node:fs/promises";
import path from "node:path";
import { unlessMissing } from "../../system/files.js";
import { writerOf } from "../formats/records.js";
import { type Fields, fields, parseRecord, text } from "../json.js";
import type { Session } from "../model.js";
import { linesOf, readAt, withFile } from "../reading/chunks.js";
import { isZstd, zstdLines } from "../reading/zstd.js";
import { recordTime } from "../time.js";

/** Most logs say what they are in the first few lines; one that opens with a pasted image takes more. */
const HEAD_BYTES = [32 * 1024, 256 * 1024, 4 * 1024 * 1024];

/** What a log says about itself at its start, which never changes. */
export type Header = Omit<Session, "updatedMs" | "stamp">;

export async function readHeader(file: string, signal: AbortSignal): Promise<Header> {
  let header: Header | undefined;
  for (const bytes of HEAD_BYTES) {
    const { storage, lines, whole } = await readHead(file, bytes, signal);
    header = { id: path.basename(file).replace(/\.jsonl?(?:\.zst)?$/, ""), agent: undefined, path: file, storage };
    for (const line of lines) {
      const record = parseRecord(line) ?? {};
      const agent = writerOf(record);
      header.agent ??= agent;
      header.startedMs ??= recordTime(record.startTime ?? record.timestamp);
      if (record.type === "session_meta") return { ...header, ...codexHeader(fields(record.payload), header) };
      if (agent === "gemini") return { ...header, ...(await geminiHeader(record, header)) };
      if (agent === "claude" && text(record.cwd)) return { ...header, ...claudeHeader(record, header) };
    }
    if (whole) break;
  }
  return header as Header;
}

/** The first lines of a log. For a JSON document, one line with its leading fields. */
export async function readHead(
  file: string,
  bytes: number,
  signal: AbortSignal,
): Promise<{ storage: Session["storage"]; lines: string[]; whole: boolean }> {
  const data = await withFile(file, (handle) => readAt(handle, 0, bytes));
  if (data.toString("latin1", 0, 15) === "SQLite format 3") return { storage: "database", lines: [], whole: true };
  if (isZstd(data)) {
    for await (const lines of zstdLines(file, signal)) return { storage: "zstd", lines, whole: true };
  }
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[data.toString("hex", 0, 2)];
  const lines = encoding ? new TextDecoder(encoding).decode(data).split("\n") : linesOf(data);
  const start = lines.slice(0, 12).join("\n").slice(0, 2000).trim();
  const leading = /^(\{\s*"(?:sessionId|projectHash)"[^{}[\]]*)"messages"/.exec(start)?.[1];
  if (leading) return { storage: "document", lines: [`${leading}"messages":[]}`], whole: true };
  const spread = /^\{[ \r]*\n\s*"/.test(start);
  return { storage: encoding || spread ? "document" : "lines", lines, whole: data.length < bytes };
}

function claudeHeader(record: Fields, { id, path: file }: Header): Partial<Header> {
  const cwd = text(record.cwd);
  const sessionId = text(record.sessionId);
  const agentId = record.isSidechain === true ? text(record.agentId) : "";
  if (agentId) return { cwd, id: `agent-${agentId}`, parent: sessionId };
  if (id.startsWith("agent-") || path.basename(path.dirname(file)) === "subagents") return { cwd, parent: sessionId };
  // A resumed log starts with another session's records, so a file that is named by an id keeps it.
  return { cwd, id: /^[\da-f]{8}-/.test(id) ? id : sessionId || id };
}

function codexHeader(meta: Fields, { id }: Header): Partial<Header> {
  const { subagent } = fields(meta.source);
  const spawn = fields(fields(subagent).thread_spawn);
  return {
    id: text(meta.id) || id,
    cwd: text(meta.cwd) || undefined,
    parent: subagent ? text(spawn.parent_thread_id) || text(meta.forked_from_id) : undefined,
  };
}

async function geminiHeader(record: Fields, { id, path: file }: Header): Promise<Partial<Header>> {
  const folder = path.dirname(file);
  const nested = path.basename(path.dirname(folder)) === "chats";
  const project = path.resolve(folder, nested ? "../.." : "..");
  return {
    // A second Gemini CLI 0.72 sweeps away the still empty log of the first, which then goes on without a header.
    id: text(record.sessionId) || (/^session-.*-([\da-f]{8})$/.exec(id)?.[1] ?? id),
    cwd: await geminiProject(project),
    cwdHash: text(record.projectHash),
    parent: nested ? path.basename(folder) : record.kind === "subagent" ? "" : undefined,
  };
}

async function geminiProject(folder: string): Promise<string | undefined> {
  const root = await readSideFile(path.join(folder, ".project_root"));
  if (root) return root.trim();
  const names = parseRecord(await readSideFile(path.resolve(folder, "../../projects.json")))?.projects;
  return Object.entries(fields(names)).find(([, name]) => name === path.basename(folder))?.[0];
}

const MAX_SIDE_FILE_BYTES = 16 * 1024 * 1024;

/** A small file that an agent keeps beside its logs; empty when there is no such thing. */
export async function readSideFile(file: string): Promise<string> {
  const stats = await unlessMissing(fs.stat(file));
  if (!stats?.isFile() || stats.size > MAX_SIDE_FILE_BYTES) return "";
  return (await unlessMissing(fs.readFile(file, "utf8"))) ?? "";
}
