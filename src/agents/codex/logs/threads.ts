import path from "node:path";
import { openFilesOf } from "../../../system/process-facts.js";
import { parseRecord, text } from "../../kit/fields.js";
import type { LogLocation, SessionLookup } from "../../kit/log-source.js";
import type { RunningAgent, Session } from "../../kit/session.js";
import { agentFolder, readSideFile } from "../../kit/side-file.js";

/** A title that is set to show the thread's id shows this much of it. */
const ID_IN_TITLE = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{5}/;

let parsedIndex = { content: "", names: new Map<string, string>() };

export function codexFolder(place: LogLocation): string {
  return agentFolder(place, "CODEX_HOME", ".codex");
}

/** The names that Codex 0.177 shows in its title, by thread. A later line renames. */
export function threadNames(place: LogLocation): Map<string, string> {
  const content = readSideFile(path.join(codexFolder(place), "session_index.jsonl"));
  if (content !== parsedIndex.content) {
    const rows = content.split("\n").map((line) => parseRecord(line) ?? {});
    parsedIndex = { content, names: new Map(rows.map((row) => [text(row.id), text(row.thread_name)])) };
  }
  return parsedIndex.names;
}

/** By the rollout that its process holds open, or else by its title. A thread has no name until its first reply. */
export async function sessionsOf(running: RunningAgent, lookup: SessionLookup): Promise<Session[] | undefined> {
  const { pid, title = "" } = running;
  const { open, threads } = await heldThreads(pid === undefined ? [] : [pid, ...(await lookup.children())], lookup);
  if (open.length === 1 && threads <= 1) return open;
  const idStart = ID_IN_TITLE.exec(title)?.[0];
  if (idStart) return lookup.withId(idStart);
  // Codex 0.177: `[SPINNER ][[ ! ] Action Required | ]THREAD | PROJECT`.
  const shown = ` | ${title.replace(/^[\u2800-\u28ff] /, "")}`;
  const ids = [...threadNames(lookup.context)].flatMap(([id, name]) =>
    name && shown.includes(` | ${name} | `) ? [id] : [],
  );
  if (ids.length === 0) return undefined;
  const named = (await lookup.inProject()).filter(({ id }) => ids.includes(id));
  const held = open.filter(({ id }) => ids.includes(id));
  return held.length > 0 ? held : named;
}

/**
 * Codex 0.177 holds a lock for each thread, and its rollout once it has one. A cleared thread stays open, and a daemon
 * that this Codex started holds the threads of other panes too, so only a lone thread is known to be the one on screen.
 */
async function heldThreads(
  pids: readonly number[],
  { context, inFile }: SessionLookup,
): Promise<{ open: Session[]; threads: number }> {
  const files = [...new Set((await Promise.all(pids.map((pid) => openFilesOf(pid, context)))).flat())];
  const rollouts = files.filter((file) => /\/rollout-[^/]+\.jsonl$/.test(file));
  const sessions = (await Promise.all(rollouts.map(inFile))).flat();
  const open = sessions.filter((session) => session.parent === undefined);
  const locks = files.filter((file) => file.includes("/thread-writer-locks/"));
  return { open, threads: locks.length - (sessions.length - open.length) };
}
