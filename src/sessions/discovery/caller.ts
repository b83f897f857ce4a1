import { agentOfClient } from "../../agents/index.js";
import type { Context } from "../../core/context.js";
import type { Session } from "../model.js";
import { sourcesOf } from "../sources.js";
import { readTail } from "../turns/tail.js";
import { findSessions, mainSessionsIn } from "./catalog.js";

/** A call that is being served was logged as unfinished no longer ago than this. */
const PENDING_MS = 10 * 60_000;
const MAX_PENDING_CANDIDATES = 8;

export interface CallerSession {
  id: string;
  agent: string;
  rule: "call_metadata" | "status_file" | "environment" | "pending_call";
  /** Absent while the session has written no log. */
  session: Session | undefined;
}

/** The caller's own session, or undefined when only a guess is left. `toolName` is the tool that it is calling, or a part of its logged name. */
export async function callerSession(context: Context, toolName?: string): Promise<CallerSession | undefined> {
  const named = await namedCaller(context);
  if (named) {
    const { sessions } = await findSessions({ agent: named.agent, idPrefix: named.id }, context);
    return { ...named, session: sessions.find(({ id }) => id === named.id) };
  }
  const client = agentOfClient(context.caller.client)?.id;
  const sources = await sourcesOf(client);
  const tellsNothing = sources.every(({ source }) => !source.callerInMetadata && !source.callerInProcess);
  return toolName && client && tellsNothing ? pendingCaller(client, toolName, context) : undefined;
}

/** The session that the call or the calling process names. No log is looked for. */
export async function namedCaller(context: Context): Promise<Omit<CallerSession, "session"> | undefined> {
  // An agent that another one started inherits its ancestors and environment, so a known client is asked alone.
  const sources = await sourcesOf(agentOfClient(context.caller.client)?.id);
  for (const { agent, source } of sources) {
    const id = source.callerInMetadata?.(context.caller.meta ?? {});
    if (id) return { id, agent, rule: "call_metadata" };
  }
  for (const { agent, source } of sources) {
    const own = await source.callerInProcess?.(context);
    if (own) return { id: own.id, agent, rule: own.rule };
  }
  return undefined;
}

/** An agent that tells a server no session may still log a tool call before it makes it. */
async function pendingCaller(agent: string, toolName: string, context: Context): Promise<CallerSession | undefined> {
  const calling: Session[] = [];
  for (const session of (await mainSessionsIn(context.cwd, agent, context)).slice(0, MAX_PENDING_CANDIDATES)) {
    const waiting = (await readTail(session, context))?.pendingSince(context.now() - PENDING_MS) ?? [];
    if (waiting.some(({ tool }) => tool.includes(toolName))) calling.push(session);
  }
  const [session] = calling;
  return session && calling.length === 1 ? { id: session.id, agent, rule: "pending_call", session } : undefined;
}
