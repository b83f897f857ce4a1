import path from "node:path";
import { resolvePath } from "../../../system/files.js";
import { type Fields, fields, lastText, text } from "../../kit/fields.js";
import type { LogSource } from "../../kit/log-source.js";
import { agentFolder } from "../../kit/side-file.js";
import { settingsIn } from "../../kit/user-settings.js";
import { decode } from "./records.js";

// pi 1.10.0 has no status file, holds no log open, and names no session in its title or to a server.
export const logs: LogSource = {
  folders(place) {
    const home = agentFolder(place, "PI_CODING_AGENT_DIR", ".pi/agent");
    const moved = [place.env.PI_CODING_AGENT_SESSION_DIR, text(settingsIn(home).sessionDir)];
    return [
      ...new Set([
        path.join(home, "sessions"),
        ...moved.flatMap((folder) => (folder ? [resolvePath(folder, place)] : [])),
      ]),
    ];
  },
  // --PROJECT--/TIME_ID.jsonl
  layout: {
    depth: 1,
    file: /\.jsonl$/,
    mayHoldProject: (name, folders) => folders.some((folder) => name.startsWith(`-${folder.replace(/[/\\:]/g, "-")}`)),
  },
  files: {
    claims: (record) =>
      isHeader(record) || (record.type === "message" && "parentId" in record && "role" in fields(record.message)),
    header: async (record) => (isHeader(record) ? { id: text(record.id), cwd: text(record.cwd) } : undefined),
    title: (records) => lastText(records, (record) => record.type === "session_info" && record.name),
  },
  decode,
  instructionFiles: ["AGENTS.md", "AGENTS.override.md", "CLAUDE.md"],
  logsPending: true,
};

function isHeader(record: Fields): boolean {
  return record.type === "session" && text(record.id) !== "" && text(record.cwd) !== "";
}
