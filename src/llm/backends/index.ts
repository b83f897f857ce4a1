import { agentsWith } from "../../agents/index.js";
import type { AgentBackend, BackendFailure, ModelAnswer, ModelAttempt } from "../../agents/kit/backend.js";
import type { Context } from "../../core/context.js";
import { findProgram } from "../../system/programs.js";

/** An agent's CLI or a provider's API, ready to be asked. */
export interface Backend extends Partial<Pick<AgentBackend, "login" | "wordings">> {
  name: string;
  /** The command, for a backend that is an agent's CLI. */
  program?: string;
  keyVariables: readonly string[];
  defaultModel?: string;
  complete(attempt: ModelAttempt, context: Context): Promise<ModelAnswer | BackendFailure>;
}

/** A key makes an API usable, and so does `urlVariable` alone, since a local server needs no key. */
const APIS: readonly (Backend & { urlVariable?: string })[] = [
  {
    name: "anthropic",
    keyVariables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
    defaultModel: "claude-sonnet-5-6",
    complete: async (attempt, context) => (await import("./anthropic.js")).complete(attempt, context),
  },
  {
    name: "openai",
    keyVariables: ["OPENAI_API_KEY"],
    urlVariable: "OPENAI_BASE_URL",
    defaultModel: "gpt-5.4-mini",
    complete: async (attempt, context) => (await import("./openai.js")).complete(attempt, context),
  },
];

export async function loadBackend(name: string): Promise<Backend | undefined> {
  const agent = agentsWith("backend").find(({ id }) => id === name);
  if (!agent) return APIS.find((api) => api.name === name);
  const { program } = agent;
  const backend = await agent.backend();
  const complete: Backend["complete"] = async (attempt, context) =>
    (await import("./agent-run.js")).runAgent(program, backend, attempt, context);
  return { ...backend, name, program, complete };
}

export function isUsable(name: string, { env }: Context): boolean {
  const agent = agentsWith("backend").find(({ id }) => id === name);
  if (agent) return findProgram(agent.program, env) !== undefined;
  const api = APIS.find((each) => each.name === name);
  return api !== undefined && [...api.keyVariables, api.urlVariable].some((variable) => variable && env[variable]);
}
