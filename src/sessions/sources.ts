import { agentNamed, agentsWith } from "../agents/index.js";
import type { LogLocation, LogSource } from "../agents/kit/log-source.js";

const loaded = new Map<string, Promise<LogSource>>();

/** The ids of the agents whose logs can be read. */
export function agentsWithLogs(): string[] {
  return agentsWith("logs").map(({ id }) => id);
}

export async function sourceOf(agent: string | undefined): Promise<LogSource | undefined> {
  if (agent === undefined) return undefined;
  const source = loaded.get(agent) ?? agentNamed(agent)?.logs?.();
  if (source) loaded.set(agent, source);
  return source;
}

/** The log source of one agent, or of all. */
export async function sourcesOf(only?: string): Promise<{ agent: string; source: LogSource }[]> {
  const found = await Promise.all(
    (only ? [only] : agentsWithLogs()).map(async (agent) => ({ agent, source: await sourceOf(agent) })),
  );
  return found.flatMap(({ agent, source }) => (source ? [{ agent, source }] : []));
}

/** Where an agent usually writes its session logs. */
export async function logFolder(agent: string, place: LogLocation): Promise<string | undefined> {
  return (await sourceOf(agent))?.folders(place)[0];
}
