import path from "node:path";
import type { Context } from "../../core/context.js";
import { isAlive } from "../../system/process.js";
import { parseRecord, text } from "../json.js";
import type { Agent, Session } from "../model.js";
import { findSessions, sessionsAt } from "./catalog.js";
import { codexNames } from "./details.js";
import { agentFolders } from "./folders.js";
import { readSideFile } from "./header.js";
import { shownOnScreen } from "./on-screen.js";
import { familyOf, openFilesOf, startTicksOf } from "./processes.js";
import { projectAt } from "./project.js";

export interface RunningAgent {
  agent: string;
  pid?: number | undefined;
  cwd?: string | undefined;
  /** The terminal's title. */
  title?: string | undefined;
  /** The text on screen, given only while the agent is idle, when its last reply is at the bottom. */
  idleScreen?: string | undefined;
}

/** The session of a running agent, or undefined when that cannot be established. It never guesses. */
export async function sessionOfAgent(running: RunningAgent, context: Context): Promise<Session | undefined> {
  const candidates = await candidatesForAgent(running, context);
  return candidates.length === 1 ? candidates[0] : undefined;
}

/** The sessions that fit all that can be seen of a running agent. */
export async function candidatesForAgent(running: RunningAgent, context: Context): Promise<Session[]> {
  const { agent, cwd, idleScreen } = running;
  // Gemini CLI 0.72 has no status file, holds no log open and puts no session in its title.
  if (agent === "gemini")
    return idleScreen ? shownOnScreen(await mainSessionsIn(cwd, agent, context), idleScreen, context) : [];
  const named = await namedByProcess(running, context);
  const shown = idleScreen && named.length > 1 ? await shownOnScreen(named, idleScreen, context) : [];
  return shown.length > 0 ? shown : named;
}

async function namedByProcess(running: RunningAgent, context: Context): Promise<Session[]> {
  const { agent, pid, title = "" } = running;
  const family = pid === undefined ? [] : await familyOf(pid, context);
  if (agent === "claude") {
    const id = await claudeSessionId(family, context);
    const session = id && (await sessionWithId("claude", id, context));
    return session ? [session] : [];
  }
  if (agent === "codex") {
    const { open, threads } = await heldByCodex(family, context);
    if (open.length === 1 && threads <= 1) return open;
    const names = await codexNames(context);
    // Codex 0.177: `[SPINNER ][ ! ] Action Required | THREAD | PROJECT`, or the start of the id if so configured.
    const shown = ` | ${title.replace(/^[\u2800-\u28ff] /, "")}`;
    const named = ({ id }: Session): boolean =>
      title.includes(id.slice(0, 29)) || (Boolean(names.get(id)) && shown.includes(` | ${names.get(id)} | `));
    return (open.length > 0 ? open : await mainSessionsIn(running.cwd, "codex", context)).filter(named);
  }
  if (agent !== "opencode" || !title.startsWith("OC | ")) return [];
  // OpenCode 1.19 cuts a long title and adds dots.
  const shown = title.slice("OC | ".length).trim();
  const start = /^(.{20,}?)(?:\.\.\.|…)$/.exec(shown)?.[1];
  const sessions = await mainSessionsIn(running.cwd, "opencode", context);
  return sessions.filter((session) => session.title === shown || (start && session.title?.startsWith(start)));
}

/** The current session of the first of these processes that is a Claude Code. Its status file follows /clear. */
export async function claudeSessionId(pids: readonly number[], context: Context): Promise<string | undefined> {
  for (const pid of pids) {
    const status = parseRecord(await readSideFile(path.join(agentFolders(context).claude, "sessions", `${pid}.json`)));
    if (!status || !isAlive(pid)) continue;
    // A killed Claude Code leaves its file behind, and another process may have the pid now.
    const [written, actual] = [text(status.procStart), startTicksOf(pid)];
    if (!/^\d+$/.test(written) || !actual || written === actual) return text(status.sessionId) || undefined;
  }
  return undefined;
}

export async function sessionWithId(agent: Agent, id: string, context: Context): Promise<Session | undefined> {
  return (await findSessions({ agent, idPrefix: id }, context)).sessions.find((session) => session.id === id);
}

export async function mainSessionsIn(
  cwd: string | undefined,
  agent: Agent | undefined,
  context: Context,
): Promise<Session[]> {
  if (!cwd) return [];
  const { sessions } = await findSessions({ agent, project: await projectAt(cwd, context.home) }, context);
  return sessions.filter((session) => session.parent === undefined);
}

/**
 * Codex 0.177 holds a lock for each thread, and its rollout once it has one. A cleared thread stays open, and a daemon
 * that this Codex started holds the threads of other panes too, so only a lone thread is known to be the one on screen.
 */
async function heldByCodex(pids: readonly number[], context: Context): Promise<{ open: Session[]; threads: number }> {
  const files = [...new Set((await Promise.all(pids.map((pid) => openFilesOf(pid, context)))).flat())];
  const rollouts = files.filter((file) => /\/rollout-[^/]+\.jsonl$/.test(file));
  const sessions = (await Promise.all(rollouts.map((file) => sessionsAt(file, context)))).flat();
  const open = sessions.filter((session) => session.parent === undefined);
  const locks = files.filter((file) => file.includes("/thread-writer-locks/"));
  return { open, threads: locks.length - (sessions.length - open.length) };
}
