import fs from "node:fs";
import path from "node:path";
import { unlessMissing } from "../../../system/files.js";
import { fields, text } from "../../kit/fields.js";
import type { LogLocation, LogSource } from "../../kit/log-source.js";
import { agentFolder, readSideFile } from "../../kit/side-file.js";
import { decode } from "./records.js";

/** How far the start of a process, as it is measured, can be off. */
const START_SLACK_MS = 2000;

const stateFolder = (place: LogLocation): string =>
  path.join(agentFolder(place, "COPILOT_HOME", ".copilot"), "session-state");

export const logs: LogSource = {
  folders: (place) => [stateFolder(place)],
  // ID/events.jsonl, and ID.jsonl in early releases. A subagent's events stand in its parent's log.
  layout: { depth: 1, file: /^(?:events|[\da-f-]{36})\.jsonl$/ },
  files: {
    claims: (record) =>
      "data" in record && "parentId" in record && /^(?:session|user|assistant|tool)\.\w+$/.test(text(record.type)),
    async header({ type, data }, file) {
      const id = file.name === "events" ? path.basename(path.dirname(file.path)) : file.name;
      if (type === "user.message") return { id };
      const { sessionId, context } = fields(data);
      return type === "session.start"
        ? { id: text(sessionId) || id, cwd: text(fields(context).cwd) || undefined }
        : undefined;
    },
    // A name that YAML has to quote or fold is the first prompt, which is the title anyway.
    title: (_, session) =>
      /^name: ([^"'|>].*)$/m.exec(readSideFile(path.join(path.dirname(session.path), "workspace.yaml")))?.[1] ?? "",
  },
  decode,
  instructionFiles: [".github/copilot-instructions.md", "AGENTS.md"],
  logsPending: true,

  // The loader's child keeps a lock in the folder of each session that it has open.
  async sessionsOf({ pid }, { context, children, startedMs, withId }) {
    if (!pid) return undefined;
    const folder = stateFolder(context);
    const pids = [pid, ...(await children())];
    // A killed agent leaves its lock behind, and another process may have the pid now.
    const sinceMs = ((await startedMs()) ?? 0) - START_SLACK_MS;
    const isLocked = (id: string, holder: number): boolean =>
      (fs.statSync(path.join(folder, id, `inuse.${holder}.lock`), { throwIfNoEntry: false })?.mtimeMs ?? 0) > sinceMs;
    const entries = (await unlessMissing(fs.promises.readdir(folder, { withFileTypes: true }))) ?? [];
    const ids = entries
      .filter((entry) => entry.isDirectory() && pids.some((holder) => isLocked(entry.name, holder)))
      .map(({ name }) => name);
    // With none or several, the screen tells which is in front.
    const [id] = ids;
    return id && ids.length === 1 ? (await withId(id)).filter((session) => session.id === id) : undefined;
  },
  // A new session starts its servers anew.
  async callerInProcess({ env }) {
    return env.COPILOT_AGENT_SESSION_ID ? { id: env.COPILOT_AGENT_SESSION_ID, rule: "environment" } : undefined;
  },
};
