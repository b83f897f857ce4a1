import { type Stats, statSync } from "node:fs";

import { LRUCache } from "lru-cache";
import { type Context, perHost } from "../../core/context.js";
import { MODEL_FOLDER_PREFIX } from "../../llm/folder.js";
import { statRegularFile } from "../../system/files.js";
import { describeError } from "../../text/errors.js";
import { AGENTS, type Agent, type Session } from "../model.js";
import { listOpencodeSessions } from "../reading/opencode-store.js";
import { logFolders } from "./folders.js";
import { readHeader } from "./header.js";
import { findLogFiles } from "./log-files.js";
import type { Project } from "./project.js";

export interface SessionFilter {
  agent?: Agent | undefined;
  project?: Project | undefined;
  idPrefix?: string | undefined;
}

/** A search looks at every log, so one that has not changed must cost no more than its stat. */
const knownOf = perHost(() => new LRUCache<string, Session>({ max: 50_000 }));

/** Sessions and their subagents, most recently written first. A log that cannot be read is a warning. */
export async function findSessions(
  filter: SessionFilter,
  context: Context,
): Promise<{ sessions: Session[]; warnings: string[] }> {
  const { project, idPrefix = "" } = filter;
  const warnings: string[] = [];
  const found: Session[] = [];
  const knownLogs = knownOf(context);
  for (const agent of filter.agent ? [filter.agent] : AGENTS) {
    const folder = logFolders(context)[agent];
    for (const file of await findLogFiles(agent, context, warnings)) {
      if (!mayMatch(agent, file.slice(folder.length + 1), filter)) continue;
      try {
        const stats = statSync(file, { throwIfNoEntry: false });
        if (!stats?.isFile() || stats.size === 0) continue;
        const known = knownLogs.get(file);
        if (known?.stamp === stampOf(stats)) found.push(known);
        else for (const session of await sessionsIn(file, stats, context, agent)) found.push(session);
      } catch (error) {
        context.signal.throwIfAborted();
        warnings.push(describeError(error));
      }
    }
  }
  const sessions = found
    .filter((session) => session.id.startsWith(idPrefix) || session.id.startsWith(`agent-${idPrefix}`))
    .filter((session) => !isOwnModelRun(session) && (!project || project.holds(session)));
  return { sessions: sessions.sort((a, b) => b.updatedMs - a.updatedMs), warnings };
}

/** The sessions in a file that a caller named: one for a log, many for OpenCode's database. */
export async function sessionsAt(file: string, context: Context): Promise<Session[]> {
  return sessionsIn(file, await statRegularFile(file, "session log"), context);
}

/** Spares opening the logs whose path alone rules them out. */
function mayMatch(agent: Agent, relative: string, { project, idPrefix }: SessionFilter): boolean {
  if (agent === "opencode") return !idPrefix || "ses_".startsWith(idPrefix.slice(0, 4));
  if (idPrefix && !relative.includes(idPrefix.slice(0, 8))) return false;
  return agent !== "claude" || !project || project.mayOwnSlug(relative);
}

async function sessionsIn(file: string, stats: Stats, context: Context, agent?: Agent): Promise<Session[]> {
  // Opening and closing a database as a plain file would drop the locks that SQLite holds on it in this process.
  const header = file.endsWith(".db") ? undefined : await readHeader(file, context.signal);
  if (!header || header.storage === "database") return listOpencodeSessions(file, context);
  const session = { ...header, agent: header.agent ?? agent, updatedMs: stats.mtimeMs, stamp: stampOf(stats) };
  knownOf(context).set(file, session);
  return [session];
}

function stampOf({ ino, size, mtimeMs }: Stats): string {
  return `${ino}:${size}:${Math.round(mtimeMs * 1000)}`;
}

/** watchmate's own prompts to a headless agent hold text from other sessions, and must not feed back into results. */
function isOwnModelRun({ cwd, path: file }: Session): boolean {
  return (cwd ?? file).includes(`/${MODEL_FOLDER_PREFIX}`);
}
