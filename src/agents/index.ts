import type { Agent } from "./agent.js";
import { claude } from "./claude/index.js";
import { cline } from "./cline/index.js";
import { codex } from "./codex/index.js";
import { copilot } from "./copilot/index.js";
import { gemini } from "./gemini/index.js";
import { kilo } from "./kilo/index.js";
import { opencode } from "./opencode/index.js";
import { others } from "./others/index.js";
import { pi } from "./pi/index.js";
import { qwen } from "./qwen/index.js";

/** Every agent that watchmate knows. Where the order matters, as in choosing a model backend, the first comes first. */
export const agents: readonly Agent[] = [claude, codex, gemini, opencode, copilot, qwen, kilo, cline, pi, ...others];

export function agentNamed(id: string | undefined): Agent | undefined {
  return agents.find((agent) => agent.id === id);
}

/** The agent that an MCP client's name stands for. */
export function agentOfClient(client: string | undefined): Agent | undefined {
  const name = client?.toLowerCase() ?? "";
  return agents.find(({ clientName }) =>
    typeof clientName === "string" ? name.startsWith(clientName) : clientName?.test(name),
  );
}

/** The agents that have a part of the contract, such as `logs`. */
export function agentsWith<Part extends keyof Agent>(part: Part): (Agent & Required<Pick<Agent, Part>>)[] {
  return agents.filter((agent): agent is Agent & Required<Pick<Agent, Part>> => agent[part] !== undefined);
}
