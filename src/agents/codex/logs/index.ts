import path from "node:path";
import { type Fields, fields, lastText, text } from "../../kit/fields.js";
import type { LogSource } from "../../kit/log-source.js";
import type { SessionHeader } from "../../kit/session.js";
import { decode } from "./records.js";
import { codexFolder, sessionsOf, threadNames } from "./threads.js";

const RECORD_TYPES = new Set<unknown>(["session_meta", "event_msg", "response_item", "turn_context", "compacted"]);
const DAY_MS = 86_400_000;

export const logs: LogSource = {
  folders: (place) => ["sessions", "archived_sessions"].map((name) => path.join(codexFolder(place), name)),
  // YYYY/MM/DD/rollout-TIME-THREAD[_ROLLOUT].jsonl[.zst]
  layout: { depth: 3, file: /^rollout-.*\.jsonl(?:\.zst)?$/, current: newestOfEachThread },
  files: {
    claims: (record) => "payload" in record && RECORD_TYPES.has(record.type),
    header: async (record, { name }) =>
      record.type === "session_meta" ? headerOf(fields(record.payload), name) : undefined,
    title: (records) => lastText(records, (record) => fields(record.payload).thread_name),
  },
  decode,
  instructionFiles: ["AGENTS.md", "AGENTS.override.md"],
  logsPending: true,
  turnOutlivesProcess: true,
  // A subagent's log lies in the folder of the day on which it started, by the agent's local time.
  subagentFolders: (session, atMs) =>
    [atMs - DAY_MS, atMs, atMs + DAY_MS].map((timeMs) =>
      path.resolve(session.path, "../../../..", new Date(timeMs).toISOString().slice(0, 10).replaceAll("-", "/")),
    ),
  titles: async (place) => threadNames(place),
  sessionsOf,
  callerInMetadata: (meta) => text(meta.threadId) || undefined,
  callerInProcess: async ({ env }) =>
    env.CODEX_THREAD_ID ? { id: env.CODEX_THREAD_ID, rule: "environment" } : undefined,
};

function headerOf(meta: Fields, name: string): Partial<SessionHeader> {
  const { subagent } = fields(meta.source);
  const spawn = fields(fields(subagent).thread_spawn);
  const base = fields(meta.history_base);
  const parent = [spawn.parent_thread_id, meta.parent_thread_id, meta.forked_from_id].map(text).find(Boolean) ?? "";
  return {
    id: text(meta.id) || name,
    cwd: text(meta.cwd) || undefined,
    parent: subagent || text(meta.parent_thread_id) ? parent : undefined,
    internal: fields(subagent).other === "guardian" || undefined,
    // Despite its name, the `thread_id` of Codex 0.177 is that of a rollout, which may itself continue another.
    continues:
      text(base.thread_id) && typeof base.end_byte_offset === "number"
        ? { id: text(base.thread_id), bytes: base.end_byte_offset }
        : undefined,
  };
}

/** A rewind starts a new rollout of the same thread, whose id sorts last. A rollout that is resumed is unpacked. */
function newestOfEachThread(files: string[]): string[] {
  const newest = new Map<string, { file: string; rank: string }>();
  for (const file of files) {
    const [, thread = file.replace(/\.zst$/, ""), rollout = ""] =
      /-([\da-f-]{36})(?:_([\da-f-]{36}))?\.jsonl(?:\.zst)?$/.exec(file.slice(-90)) ?? [];
    const rank = `${rollout} ${file.endsWith(".zst") ? 0 : 1}`;
    if (rank > (newest.get(thread)?.rank ?? "")) newest.set(thread, { file, rank });
  }
  return [...newest.values()].map(({ file }) => file);
}
