import path from "node:path";
import { resolvePath } from "../../../system/files.js";
import { ancestry, readProcessTable } from "../../../system/process-table.js";
import { fields, lastText, text } from "../../kit/fields.js";
import type { LogLocation, LogSource } from "../../kit/log-source.js";
import { agentFolder, sessionInPidFile } from "../../kit/side-file.js";
import { slugMayHold } from "../../kit/slug.js";
import { settingsIn } from "../../kit/user-settings.js";
import { decode } from "./records.js";

/** The launcher starts the program, which starts itself again with other options for Node. */
const GENERATIONS = 2;

const homeOf = (place: LogLocation): string => agentFolder(place, "QWEN_HOME", ".qwen");

export const logs: LogSource = {
  folders(place) {
    const moved = [place.env.QWEN_RUNTIME_DIR, text(fields(settingsIn(homeOf(place)).advanced).runtimeOutputDir)];
    const bases = [...moved.flatMap((folder) => (folder ? [resolvePath(folder, place)] : [])), homeOf(place)];
    return [...new Set(bases)].map((base) => path.join(base, "projects"));
  },
  // SLUG/chats/ID.jsonl, SLUG/subagents/ID/agent-NAME.jsonl
  layout: {
    depth: 3,
    mainDepth: 2,
    file: /^(?:agent-.*|[^.]+)\.jsonl$/,
    enters: (name, depth) => depth !== 2 || name === "chats" || name === "subagents",
    mayHoldProject: slugMayHold,
  },
  files: {
    claims: (record) => "sessionId" in record && "parts" in fields(record.message),
    async header({ cwd, sessionId, agentId, isSidechain }, file) {
      if (!text(cwd)) return undefined;
      return isSidechain === true
        ? { cwd: text(cwd), id: text(agentId) ? `agent-${text(agentId)}` : file.name, parent: text(sessionId) }
        : { cwd: text(cwd), id: text(sessionId) || file.name };
    },
    title: (records) => lastText(records, (record) => fields(record.systemPayload).customTitle),
  },
  decode,
  instructionFiles: ["QWEN.md", "AGENTS.md"],
  logsPending: true,
  subagentFolders: (session) => [path.resolve(session.path, "../../subagents", session.id)],

  // Early releases have no pid file, and leave it to the screen.
  async sessionsOf({ pid }, { context, children, withId }) {
    const id = pid && sessionInPidFile(path.join(homeOf(context), "sessions"), [pid, ...(await children(GENERATIONS))]);
    return id ? (await withId(id)).filter((session) => session.id === id) : undefined;
  },
  async callerInProcess(context) {
    const inherited = context.env.QWEN_CODE_SESSION_ID;
    if (!inherited) return undefined;
    // The pid file follows /clear, which the environment does not.
    const ancestors = ancestry(await readProcessTable(context), process.ppid);
    const id = sessionInPidFile(path.join(homeOf(context), "sessions"), ancestors);
    return id ? { id, rule: "status_file" } : { id: inherited, rule: "environment" };
  },
};
