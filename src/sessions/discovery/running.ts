import path from "node:path";
import type { SessionLookup } from "../../agents/kit/log-source.js";
import type { RunningAgent } from "../../agents/kit/session.js";
import { type Context, perHost } from "../../core/context.js";
import { startTimeOf } from "../../system/process-facts.js";
import { type ProcessTable, readProcessTable } from "../../system/process-table.js";
import type { Session } from "../model.js";
import { sourceOf } from "../sources.js";
import { readTail } from "../turns/tail.js";
import { findSessions, mainSessionsIn, sessionsAt } from "./catalog.js";
import { shownOnScreen } from "./on-screen.js";
import { projectAt } from "./project.js";

/** The panes of one scan share a look at the processes, and at the logs of each folder. */
const PROCESSES_FRESH_MS = 500;
const sharedOf = perHost(() => ({
  processes: undefined as { readMs: number; table: Promise<ProcessTable> } | undefined,
  listings: new Map<string, Promise<Session[]>>(),
}));

/** The session of a running agent, or undefined when that cannot be established. It never guesses. */
export async function sessionOfAgent(running: RunningAgent, context: Context): Promise<Session | undefined> {
  const candidates = await candidatesForAgent(running, context);
  return candidates.length === 1 ? candidates[0] : undefined;
}

/** The sessions that fit all that can be seen of a running agent. */
export async function candidatesForAgent(running: RunningAgent, context: Context): Promise<Session[]> {
  const source = await sourceOf(running.agent);
  if (!source) return [];
  const { pid, screen } = running;
  const lookup = lookupFor(running, context);
  const named = running.session
    ? (await lookup.withId(running.session)).filter(({ id }) => id === running.session)
    : await source.sessionsOf?.(running, lookup);
  const possible = named ?? (screen ? await lookup.inProject() : []);
  const processStartedMs = pid === undefined || possible.length === 0 ? undefined : await startTimeOf(pid, context);
  const candidates = possible.map((session) => ({ ...session, processStartedMs }));
  if (!screen || named?.length === 1) return candidates;
  const shown = await shownOnScreen(candidates, screen, context);
  return shown.length > 0 || !named ? shown : candidates;
}

function lookupFor({ agent, pid, cwd }: RunningAgent, context: Context): SessionLookup {
  const shared = sharedOf(context);
  const processes = (): Promise<ProcessTable> => {
    const nowMs = performance.now();
    if (!shared.processes || nowMs - shared.processes.readMs > PROCESSES_FRESH_MS) {
      shared.processes = { readMs: nowMs, table: readProcessTable(context) };
    }
    return shared.processes.table;
  };
  return {
    context,
    async children(generations = 1) {
      const table = await processes();
      const below = (parents: readonly number[], left: number): number[] => {
        const pids = parents.flatMap((parent) => table.childrenOf(parent).map((child) => child.pid));
        return left > 1 ? [...pids, ...below(pids, left - 1)] : pids;
      };
      return pid === undefined ? [] : below([pid], generations);
    },
    commandLineOf: async (each) => (await processes()).argvOf(each).join(" "),
    startedMs: async () => (pid === undefined ? undefined : startTimeOf(pid, context)),
    lastPrompt: async (session) => (await readTail(session, context))?.prompt ?? "",
    withId: async (idPrefix) => (await findSessions({ agent, idPrefix, mainOnly: true }, context)).sessions,
    inFile: (file) => sessionsAt(file, context),
    inProject() {
      const key = `${agent} ${cwd}`;
      const listing =
        shared.listings.get(key) ?? ranNear(cwd, agent, context).finally(() => shared.listings.delete(key));
      shared.listings.set(key, listing);
      return listing;
    },
  };
}

/** Workers in different work trees are often given the same task, so only the agent's own work tree counts. */
async function ranNear(cwd: string | undefined, agent: string, context: Context): Promise<Session[]> {
  const sessions = await mainSessionsIn(cwd, agent, context);
  if (!cwd) return sessions;
  const { root } = await projectAt(cwd, context.home);
  return sessions.filter(
    (each) => !each.cwd || each.cwd === cwd || `${each.cwd}${path.sep}`.startsWith(root + path.sep),
  );
}
