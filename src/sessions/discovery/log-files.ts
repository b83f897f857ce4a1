import fs, { type Dirent } from "node:fs";
import path from "node:path";
import { setImmediate as yieldToLoop } from "node:timers/promises";
import type { Host } from "../../core/context.js";
import { errorCode, errorMessage } from "../../text/errors.js";
import type { Agent } from "../model.js";
import { agentFolders, logFolders } from "./folders.js";

const FOLDERS_BETWEEN_YIELDS = 200;

interface Layout {
  /** How many folders deep a log can lie. */
  depth: number;
  file: RegExp;
  /** Whether a folder at this depth can hold logs. */
  enters: (name: string, depth: number) => boolean;
}

const LAYOUTS: Record<Agent, Layout> = {
  // SLUG/ID.jsonl, SLUG/agent-ID.jsonl, SLUG/ID/subagents/[workflows/RUN/]agent-ID.jsonl
  claude: {
    depth: 5,
    file: /(?<!^journal)\.jsonl$/,
    enters: (name, depth) => (depth === 3 ? name === "subagents" : name !== "model-calls"),
  },
  codex: { depth: 3, file: /^rollout-.*\.jsonl(?:\.zst)?$/, enters: () => true },
  // PROJECT/chats/session-*.json[l], PROJECT/chats/PARENT/ID.json[l]
  gemini: {
    depth: 3,
    file: /(?<!^logs|^checkpoint.*)\.jsonl?$/,
    enters: (name, depth) => depth !== 2 || name === "chats",
  },
  opencode: { depth: 0, file: /^opencode(?:-[\w.-]+)?\.db$/, enters: () => false },
};

/** The paths of an agent's logs. Folders are read synchronously: for a thousand logs that is several times quicker. */
export async function findLogFiles(agent: Agent, host: Host, warnings: string[]): Promise<string[]> {
  const layout = LAYOUTS[agent];
  const archive = agent === "codex" ? [path.join(agentFolders(host).codex, "archived_sessions")] : [];
  const folders = [logFolders(host)[agent], ...archive].map((folder) => ({ folder, depth: 0 }));
  const files = new Set<string>();
  for (const [index, { folder, depth }] of folders.entries()) {
    if (index % FOLDERS_BETWEEN_YIELDS === 0) await yieldToLoop();
    for (const entry of entriesOf(folder, warnings)) {
      const child = `${folder}${path.sep}${entry.name}`;
      if (!entry.isDirectory() && layout.file.test(entry.name)) files.add(child);
      else if (!entry.isFile() && depth < layout.depth && layout.enters(entry.name, depth + 1)) {
        folders.push({ folder: child, depth: depth + 1 });
      }
    }
  }
  // Codex unpacks a rollout when it is resumed, and Gemini CLI converts its old documents; the live file wins.
  const superseded = (file: string): boolean =>
    (file.endsWith(".zst") && files.has(file.slice(0, -".zst".length))) ||
    (file.endsWith(".json") && files.has(`${file}l`));
  return [...files].filter((file) => !superseded(file));
}

function entriesOf(folder: string, warnings: string[]): Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if (errorCode(error) !== "ENOENT" && errorCode(error) !== "ENOTDIR") warnings.push(`${errorMessage(error)}.`);
    return [];
  }
}
