import path from "node:path";
import { ancestry, readProcessTable } from "../../../system/process-table.js";
import { type Fields, fields, lastText, text } from "../../kit/fields.js";
import type { LogLocation, LogSource } from "../../kit/log-source.js";
import type { SessionHeader } from "../../kit/session.js";
import { agentFolder, sessionInPidFile } from "../../kit/side-file.js";
import { slugMayHold } from "../../kit/slug.js";
import { decode } from "./records.js";

const folderOf = (place: LogLocation, name: string): string =>
  path.join(agentFolder(place, "CLAUDE_CONFIG_DIR", ".claude"), name);

export const logs: LogSource = {
  folders: (place) => [folderOf(place, "projects")],
  // SLUG/ID.jsonl, SLUG/agent-ID.jsonl, SLUG/ID/subagents/[workflows/RUN/]agent-ID.jsonl
  layout: {
    depth: 5,
    mainDepth: 1,
    file: /(?<!^journal)\.jsonl$/,
    enters: (name, depth) => (depth === 3 ? name === "subagents" : name !== "model-calls"),
    mayHoldProject: slugMayHold,
  },
  files: {
    claims: (record) =>
      record.type === "user" || record.type === "assistant"
        ? "content" in fields(record.message)
        : record.type === "attachment" && "attachment" in record,
    header: async (record, file) => (text(record.cwd) ? headerOf(record, file) : undefined),
    title: (records, { parent }) =>
      lastText(records, (record) => record.customTitle) ||
      lastText(records, (record) => record.aiTitle) ||
      (parent === undefined ? lastText(records, (record) => record.summary) : ""),
  },
  decode,
  instructionFiles: ["CLAUDE.md", "CLAUDE.local.md", "AGENTS.md"],
  logsPending: true,
  subagentFolders: (session) => [path.join(path.dirname(session.path), session.id, "subagents")],

  // The status file follows /clear, which the environment does not.
  async sessionsOf({ pid }, { context, children, withId }) {
    const folder = folderOf(context, "sessions");
    const id = pid && (sessionInPidFile(folder, [pid]) ?? sessionInPidFile(folder, await children()));
    return id ? (await withId(id)).filter((session) => session.id === id) : [];
  },
  async callerInProcess(context) {
    // A host may start the server behind `npx` or a shell.
    const id = sessionInPidFile(folderOf(context, "sessions"), ancestry(await readProcessTable(context), process.ppid));
    if (id) return { id, rule: "status_file" };
    const inherited = context.env.CLAUDE_CODE_SESSION_ID;
    return inherited ? { id: inherited, rule: "environment" } : undefined;
  },
};

function headerOf(record: Fields, file: { path: string; name: string }): Partial<SessionHeader> {
  const cwd = text(record.cwd);
  const sessionId = text(record.sessionId);
  const agentId = record.isSidechain === true ? text(record.agentId) : "";
  if (agentId) return { cwd, id: `agent-${agentId}`, parent: sessionId };
  const filedAsSubagent = file.name.startsWith("agent-") || path.basename(path.dirname(file.path)) === "subagents";
  if (filedAsSubagent && record.isSidechain !== false) return { cwd, parent: sessionId };
  // A resumed log starts with another session's records, so a file that is named by an id keeps it.
  return { cwd, id: /^[\da-f]{8}-/.test(file.name) ? file.name : sessionId || file.name };
}
