import type { Context } from "../../core/context.js";
import { text } from "../json.js";
import { latestSteps } from "../last-reply.js";
import { AGENTS, type Agent, type Session } from "../model.js";
import { lineageOf } from "./processes.js";
import { claudeSessionId, mainSessionsIn, sessionWithId } from "./running.js";

/** A call that is being served was logged as unfinished no longer ago than this. */
const PENDING_MS = 10 * 60_000;
const MAX_PENDING_CANDIDATES = 8;

export interface CallerSession {
  id: string;
  agent: Agent;
  rule: "call_metadata" | "status_file" | "environment" | "pending_call";
  /** Absent while the session has written no log. */
  session: Session | undefined;
}

/** The caller's own session, or undefined when only a guess is left. `toolName` is the tool that it is calling. */
export async function callerSession(context: Context, toolName?: string): Promise<CallerSession | undefined> {
  const { env, caller } = context;
  const client = callerAgent(context);
  const found = async (agent: Agent, id: string, rule: CallerSession["rule"]): Promise<CallerSession> => ({
    id,
    agent,
    rule,
    session: await sessionWithId(agent, id, context),
  });
  const thread = text(caller.meta?.threadId);
  if (thread) return found("codex", thread, "call_metadata");
  // An agent that another one started inherits its ancestors and environment, which then tell of the wrong session.
  if (!client || client === "claude") {
    const id = await claudeSessionId(await lineageOf(process.ppid, context), context);
    if (id) return found("claude", id, "status_file");
    if (env.CLAUDE_CODE_SESSION_ID) return found("claude", env.CLAUDE_CODE_SESSION_ID, "environment");
  }
  if ((!client || client === "codex") && env.CODEX_THREAD_ID) return found("codex", env.CODEX_THREAD_ID, "environment");
  return toolName && (client === "gemini" || client === "opencode")
    ? pendingCaller(client, toolName, context)
    : undefined;
}

/** The agent that an MCP client's name stands for. */
export function callerAgent({ caller }: Context): Agent | undefined {
  return AGENTS.find((agent) => caller.client?.toLowerCase().startsWith(agent === "claude" ? "claude-code" : agent));
}

/** Gemini CLI and OpenCode tell a server no session, but they log a tool call before they make it. */
async function pendingCaller(agent: Agent, toolName: string, context: Context): Promise<CallerSession | undefined> {
  const calling: Session[] = [];
  for (const session of (await mainSessionsIn(context.cwd, agent, context)).slice(0, MAX_PENDING_CANDIDATES)) {
    const recent = (await latestSteps(session, context)).filter((step) => step.timeMs > context.now() - PENDING_MS);
    const waiting = recent.filter((step) => step.role === "tool" && step.status === "pending");
    if (waiting.some((step) => step.text.split(" ", 1)[0]?.endsWith(toolName))) calling.push(session);
  }
  const [session] = calling;
  return session && calling.length === 1 ? { id: session.id, agent, rule: "pending_call", session } : undefined;
}
