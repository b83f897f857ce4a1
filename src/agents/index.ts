import type { Agent } from "./agent.js";
import { claude } from "./claude/index.js";
import { codex } from "./codex/index.js";
import { gemini } from "./gemini/index.js";
import { opencode } from "./opencode/index.js";
import { others } from "./others/index.js";

/** Every agent that watchmate knows. Where the order matters, as in choosing a model backend, the first comes first. */
export const agents: readonly Agent[] = [claude, codex, gemini, opencode, ...others];

export function agentNamed(id: string | undefined): Agent | undefined {
  return agents.find((agent) => agent.id === id);
}

/** The agent that an MCP client's name stands for. */
export function agentOfClient(client: string | undefined): Agent | undefined {
  return agents.find(({ clientName }) => clientName !== undefined && client?.toLowerCase().startsWith(clientName));
}

/** The agents that have a part of the contract, such as `logs`. */
export function agentsWith<Part extends keyof Agent>(part: Part): (Agent & Required<Pick<Agent, Part>>)[] {
  return agents.filter((agent): agent is Agent & Required<Pick<Agent, Part>> => agent[part] !== undefined);
}
