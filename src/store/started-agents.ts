// The agents that watchmate has started, and the work that one agent has taken over from another.
import { sha256 } from "../text/format.js";
import { Records, type StoreContext } from "./records.js";

export interface Worktree {
  path: string;
  branch: string;
  /** The commit from which the branch was made. */
  base: string;
  /** The checkout from which it was made. */
  source: string;
  /** When it was filled and prepared. What has not changed since is not the agent's work. */
  ready_at: string;
}

export interface StartedAgent {
  pane: string;
  pane_key: string;
  /** The pane's first process. */
  pid?: number | undefined;
  agent: string;
  /** Masked, and cut short when long. */
  task?: string | undefined;
  time: string;
  cwd: string;
  worktree?: Worktree | undefined;
  /** The caller's session, or else its pane. */
  parent?: string | undefined;
  /** Set when `stop_agent` ended it. */
  stopped_at?: string | undefined;
}

export interface Takeover {
  time: string;
  /** The session that was handed over, and the pane in which it ran. */
  session: string;
  pane_key?: string | undefined;
  /** The pane of the agent that carries on. */
  by_pane: string;
}

/** A pane, by its key, and its session where that is known. */
interface AgentIdentity {
  paneKey?: string | undefined;
  session?: string | undefined;
}

type ReadContext = Omit<StoreContext, "signal">;

/** By pane key. */
export const startedAgents = new Records<StartedAgent>("started-agents", 1);
/** By `takeoverKey`. */
export const takeovers = new Records<Takeover>("takeovers", 1);

export function takeoverKey(session: string): string {
  return sha256(session).slice(0, 16);
}

/** The session decides where it is known, so a new session in the same pane is looked after again. */
export function takeoverOf({ paneKey, session }: AgentIdentity, context: ReadContext): Takeover | undefined {
  if (session) return takeovers.read(takeoverKey(session), context);
  return paneKey ? [...takeovers.readAll(context).values()].find(({ pane_key }) => pane_key === paneKey) : undefined;
}

/** Whether an agent was stopped on purpose or taken over. It is then not resumed, and its exit is no news. */
export function isRetired(agent: AgentIdentity, context: ReadContext): boolean {
  const stoppedAt = agent.paneKey && startedAgents.read(agent.paneKey, context)?.stopped_at;
  return Boolean(stoppedAt || takeoverOf(agent, context));
}
