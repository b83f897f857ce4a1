import path from "node:path";
import { type Fields, fields, lastText, parseRecord, records, text } from "../../kit/fields.js";
import type { LogSource } from "../../kit/log-source.js";
import type { SessionHeader } from "../../kit/session.js";
import { agentFolder, readSideFile } from "../../kit/side-file.js";
import { decode } from "./records.js";

const MESSAGE_TYPES = new Set<unknown>(["user", "gemini", "info", "warning", "error"]);

// Gemini CLI 0.72 has no status file, holds no log open, and names no session in its title or to a server.
export const logs: LogSource = {
  folders: (place) => [
    path.join(agentFolder(place, "GEMINI_CLI_HOME", ""), ".gemini", "tmp"),
    // The macOS sandbox lets it write only here.
    path.join(place.home, ".cache", ".gemini", "tmp"),
  ],
  // PROJECT/chats/session-*.json[l], PROJECT/chats/PARENT/ID.json[l]
  layout: {
    depth: 3,
    mainDepth: 2,
    file: /(?<!^logs|^checkpoint.*)\.jsonl?$/,
    enters: (name, depth) => depth !== 2 || name === "chats",
    // A document of a release before 0.39 is converted to lines when it is resumed.
    current(files) {
      const all = new Set(files);
      return files.filter((file) => !all.has(`${file}l`));
    },
  },
  files: {
    claims,
    header: async (record, file) => (claims(record) ? headerOf(record, file) : undefined),
    title: (all, { parent }) =>
      parent === undefined ? lastText(all, (record) => record.summary ?? fields(record.$set).summary) : "",
    messagesIn: (record) => records(record.messages ?? fields(record.$set).messages),
    updatedAt: (record) => record.lastUpdated,
  },
  decode,
  instructionFiles: ["GEMINI.md", "AGENTS.md"],
  logsPending: "when_seen",
  subagentFolders: (session) => [path.join(path.dirname(session.path), session.id)],

  /** The call that asks for a plan's approval names only the plan's file. */
  async completeCall(call, session) {
    if (call.action !== "plan") return call;
    const name = path.basename(call.subject ?? "");
    const body = readSideFile(path.resolve(session.path, "../..", session.id, "plans", name));
    return body ? { ...call, body, partial: undefined } : call;
  },
};

function claims(record: Fields): boolean {
  if ("projectHash" in record || "$set" in record || "$rewindTo" in record) return true;
  return "id" in record && "content" in record && MESSAGE_TYPES.has(record.type);
}

function headerOf(record: Fields, file: { path: string; name: string }): Partial<SessionHeader> {
  const folder = path.dirname(file.path);
  const nested = path.basename(path.dirname(folder)) === "chats";
  const startedMs = Date.parse(text(record.startTime));
  return {
    // A second Gemini CLI 0.72 sweeps away the still empty log of the first, which then goes on without a header.
    id: text(record.sessionId) || (/^session-.*-([\da-f]{8})$/.exec(file.name)?.[1] ?? file.name),
    cwd: projectOf(path.resolve(folder, nested ? "../.." : "..")),
    cwdHash: text(record.projectHash),
    parent: nested ? path.basename(folder) : record.kind === "subagent" ? "" : undefined,
    ...(Number.isNaN(startedMs) ? {} : { startedMs }),
  };
}

function projectOf(folder: string): string | undefined {
  const root = readSideFile(path.join(folder, ".project_root"));
  if (root) return root.trim();
  const names = parseRecord(readSideFile(path.resolve(folder, "../../projects.json")))?.projects;
  return Object.entries(fields(names)).find(([, name]) => name === path.basename(folder))?.[0];
}
