// Beside each log, Cline 3.0.76 keeps a small file with the session's folder, status and process.
import path from "node:path";
import { isAlive } from "../../../system/process.js";
import { type Fields, parseRecord, text } from "../../kit/fields.js";
import type { SessionLookup } from "../../kit/log-source.js";
import { unspaced } from "../../kit/rows.js";
import type { RunningAgent, Session } from "../../kit/session.js";
import { readSideFile } from "../../kit/side-file.js";
import { DAEMON } from "../places.js";
import { humanText } from "./records.js";

const MAX_COMPARED = 24;

export function manifestOf(log: string): Fields {
  const folder = path.dirname(log);
  return parseRecord(readSideFile(path.join(folder, `${path.basename(folder)}.json`))) ?? {};
}

/** The log gets a prompt only with its first reply, and nothing at all when a turn is interrupted. */
export function turnRuns(session: Session): boolean | undefined {
  const manifest = manifestOf(session.path);
  if (session.parent !== undefined || !text(manifest.status)) return undefined;
  return (manifest.status === "running" || manifest.status === "pending") && isOpen(manifest);
}

/**
 * The first Cline runs its session itself, and starts a daemon. Every later one runs its session in that daemon, whose
 * pid tells nothing. Such a session is known by the pane's title, which is the start of the latest prompt.
 */
export async function sessionsOf({ pid, title }: RunningAgent, lookup: SessionLookup): Promise<Session[] | undefined> {
  const open = (await lookup.inProject())
    .slice(0, MAX_COMPARED)
    .map((session) => ({ session, manifest: manifestOf(session.path) }))
    .filter(({ manifest }) => isOpen(manifest));
  const pids: unknown[] = [pid];
  for (const child of open.length > 0 ? await lookup.children() : [])
    if (!DAEMON.test(await lookup.commandLineOf(child))) pids.push(child);
  const own = open.filter(({ manifest }) => pids.includes(manifest.pid));
  if (own.length > 0) return own.map(({ session }) => session);
  if (title === "Cline") return [];

  const shown = unspaced(/^> (.+?)(?:\.{3})?$/.exec(title ?? "")?.[1] ?? "");
  const titled: Session[] = [];
  for (const { session, manifest } of shown ? open : []) {
    const prompt = (await lookup.lastPrompt(session)) || humanText(text(manifest.prompt));
    const fits = title?.endsWith("...") ? unspaced(prompt).startsWith(shown) : unspaced(prompt) === shown;
    if (fits) titled.push(session);
  }
  // A pane whose latest prompt is not logged yet could pass for an older session that had the same one.
  const since = await lookup.startedMs();
  const recent = titled.filter(({ updatedMs }) => since === undefined || updatedMs >= since);
  return recent.length > 0 ? recent : undefined;
}

function isOpen({ pid, ended_at }: Fields): boolean {
  return !ended_at && typeof pid === "number" && Number.isInteger(pid) && pid > 0 && pid < 2 ** 31 && isAlive(pid);
}
