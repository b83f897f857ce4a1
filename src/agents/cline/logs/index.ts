import path from "node:path";
import { type Fields, fields, records, text } from "../../kit/fields.js";
import type { LogSource } from "../../kit/log-source.js";
import type { SessionHeader } from "../../kit/session.js";
import { dataFolder } from "../places.js";
import { manifestOf, sessionsOf, turnRuns } from "./manifest.js";
import { decode } from "./records.js";

export const logs: LogSource = {
  folders: (place) => [
    path.resolve(place.cwd, place.env.CLINE_SESSION_DATA_DIR || path.join(dataFolder(place), "sessions")),
  ],
  // ID/ID.messages.json, and beside it AGENT.messages.json for each subagent
  layout: { depth: 1, file: /\.messages\.json$/ },
  files: {
    claims,
    header: async (record, file) => (claims(record) ? headerOf(record, file.path) : undefined),
    messagesIn: (record) => records(record.messages),
    timeOf: ({ ts }) => (typeof ts === "number" && Math.abs(ts) < 8e15 ? ts : undefined),
    updatedAt: (record) => record.updated_at,
  },
  decode,
  instructionFiles: ["AGENTS.md", ".clinerules"],
  logsPending: true,
  turnRuns,
  subagentFolders: (session) => [path.dirname(session.path)],
  sessionsOf,
};

/** Only the fields before `messages` are seen, and a copy may have them in another order. */
function claims(record: Fields): boolean {
  const named = "sessionId" in record && ("updated_at" in record || "origin" in record);
  return "messages" in record && (named || record.agent === "lead" || "system_prompt" in record);
}

function headerOf(record: Fields, file: string): Partial<SessionHeader> {
  const manifest = manifestOf(file);
  const parent = text(fields(record.origin).parentThreadId) || (record.agent === "subagent" ? "" : undefined);
  const startedMs = Date.parse(text(parent === undefined ? manifest.started_at : record.updated_at));
  return {
    // A subagent's full id starts with its parent's, which would make that one ambiguous.
    id:
      (parent !== undefined && text(fields(record.origin).subagent)) ||
      text(record.sessionId) ||
      path.basename(file, ".messages.json"),
    cwd: text(manifest.cwd) || undefined,
    title: parent === undefined ? text(fields(manifest.metadata).title) : undefined,
    parent,
    ...(Number.isNaN(startedMs) ? {} : { startedMs }),
  };
}
