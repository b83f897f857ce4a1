import { type Stats, statSync } from "node:fs";
import path from "node:path";
import { LRUCache } from "lru-cache";
import { type Context, perHost } from "../../core/context.js";
import { MODEL_FOLDER_PREFIX } from "../../llm/folder.js";
import { statRegularFile } from "../../system/files.js";
import { readDatabase } from "../../system/sqlite.js";
import { describeError } from "../../text/errors.js";
import type { Session } from "../model.js";
import { sourcesOf } from "../sources.js";
import { readHeader } from "./header.js";
import { findLogFiles } from "./log-files.js";
import { type Project, projectAt } from "./project.js";
import { databaseStamp, stampOf } from "./stamp.js";

export interface SessionFilter {
  agent?: string | undefined;
  project?: Project | undefined;
  idPrefix?: string | undefined;
  /** Leaves out subagents. */
  mainOnly?: boolean | undefined;
}

/** A search looks at every log, so one that has not changed must cost no more than its stat. */
const knownOf = perHost(() => new LRUCache<string, { stamp: string; sessions: Session[] }>({ max: 100_000 }));

/** Sessions and their subagents, most recently written first. A log that cannot be read is a warning. */
export async function findSessions(
  filter: SessionFilter,
  context: Context,
): Promise<{ sessions: Session[]; warnings: string[] }> {
  const { project, idPrefix = "", mainOnly } = filter;
  const warnings: string[] = [];
  const found: Session[][] = [];
  for (const { agent, source } of await sourcesOf(filter.agent)) {
    const { layout } = source;
    if (idPrefix && layout.mayHoldId?.(idPrefix) === false) continue;
    const all = await findLogFiles(
      source.folders(context),
      { layout, mainOnly, projectFolders: project?.folders },
      warnings,
    );
    const files = idPrefix && !layout.mayHoldId ? all.filter((file) => file.includes(idPrefix.slice(0, 8))) : all;
    found.push(await sessionsInFiles(layout.current?.(files) ?? files, agent, context, warnings));
  }
  const sessions = found
    .flat()
    .filter((session) => session.id.startsWith(idPrefix) || session.id.startsWith(`agent-${idPrefix}`))
    .filter((session) => !(mainOnly && session.parent !== undefined) && !session.internal && !isOwnModelRun(session))
    .filter((session) => !project || project.holds(session));
  return { sessions: sessions.sort((a, b) => b.updatedMs - a.updatedMs), warnings };
}

export async function mainSessionsIn(
  cwd: string | undefined,
  agent: string | undefined,
  context: Context,
): Promise<Session[]> {
  if (!cwd) return [];
  return (await findSessions({ agent, project: await projectAt(cwd, context.home), mainOnly: true }, context)).sessions;
}

export async function sessionsInFiles(
  files: readonly string[],
  agent: string | undefined,
  context: Context,
  warnings: string[],
): Promise<Session[]> {
  const found: Session[][] = [];
  const known = knownOf(context);
  for (const file of files) {
    try {
      const stats = statSync(file, { throwIfNoEntry: false });
      if (!stats?.isFile() || stats.size === 0) continue;
      const before = known.get(file);
      const unchanged = before?.stamp === stampOf(stats) && before.sessions[0]?.agent;
      found.push(unchanged ? before.sessions : await sessionsIn(file, stats, context, agent));
    } catch (error) {
      context.signal.throwIfAborted();
      warnings.push(describeError(error));
    }
  }
  return found.flat();
}

/** The sessions in a file that a caller named: one for a log, many for a database. */
export async function sessionsAt(file: string, context: Context): Promise<Session[]> {
  return sessionsIn(file, await statRegularFile(file, "session log"), context);
}

async function sessionsIn(file: string, stats: Stats, context: Context, owner?: string): Promise<Session[]> {
  const known = knownOf(context).get(file);
  if (known?.stamp === stampOf(stats) && (known.sessions[0]?.agent || !owner)) return known.sessions;
  // Opening and closing a database as a plain file would drop the locks that SQLite holds on it in this process.
  const header = file.endsWith(".db") ? undefined : await readHeader(file, context.signal, owner);
  if (!header || header.storage === "database") return sessionsInDatabase(file, context, owner);
  const sessions = [{ ...header, updatedMs: stats.mtimeMs, stamp: stampOf(stats) }];
  knownOf(context).set(file, { stamp: stampOf(stats), sessions });
  return sessions;
}

/** Forks share their tables, so a database outside the agents' folders is told by its name. */
async function sessionsInDatabase(file: string, context: Context, owner?: string): Promise<Session[]> {
  const stamp = databaseStamp(file);
  const known = knownOf(context).get(file);
  if (stamp && known?.stamp === `database ${stamp}`) return known.sessions;
  const readers = (await sourcesOf(owner)).filter(({ source }) => source.database);
  const reader = readers.find(({ source }) => source.layout.file.test(path.basename(file))) ?? readers[0];
  const rows = await readDatabase(file, context, (query) => reader?.source.database?.sessions(query, file) ?? []);
  const sessions = rows.map((row): Session => ({ ...row, agent: reader?.agent, path: file, storage: "database" }));
  if (stamp) knownOf(context).set(file, { stamp: `database ${stamp}`, sessions });
  return sessions;
}

/** watchmate's own prompts to a headless agent hold text from other sessions, and must not feed back into results. */
function isOwnModelRun({ cwd, path: file }: Session): boolean {
  return (cwd ?? file).includes(`/${MODEL_FOLDER_PREFIX}`);
}
