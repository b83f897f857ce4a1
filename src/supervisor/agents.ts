// Takes one step for each agent: reads its record, asks `step`, stores the result and brings the inbox up to date.
import { isDeepStrictEqual } from "node:util";
import { isSameAgent, type LiveAgent, shortId } from "../channels/request.js";
import { closeItem, type InboxContext, type InboxItem, readItems } from "../inbox/items.js";
import type { PaneContext } from "../panes/context.js";
import { filterPanes, type Survey } from "../panes/find.js";
import type { Inspection } from "../panes/inspect.js";
import { paneKey } from "../panes/multiplexers/multiplexer.js";
import { Records } from "../store/records.js";
import { isRetired, startedAgents } from "../store/started-agents.js";
import { isSameProcess } from "../system/process-facts.js";
import type { AgentEvent, AgentRecord, SetAside, StepInputs, SupervisorEffect } from "./model.js";
import { post } from "./posting.js";
import { hadFinished, lookAt, type Observation } from "./sight.js";
import { newRecord, type StepResult, step } from "./step.js";

export type StepContext = PaneContext & InboxContext;

/** What holds for all agents in one round. */
export type SharedCircumstances = Pick<StepInputs, "supervisor" | "running" | "ownerAway" | "wokeMs">;

export interface AgentSurvey {
  found: Survey;
  filter: string | undefined;
  /** The agents to take a step for. */
  watched: readonly Inspection[];
  /** The ids of the panes that have been sent a task, and have not yet shown work. */
  starting: ReadonlySet<string>;
}

/** An idle agent that ended while nobody was watching was most likely closed by its owner. */
const WATCHED_MS = 150_000;
/** An item that nothing closes is of no use after this long, and nor is an unused yes. */
const STALE_MS = { exited: 24 * 3_600_000, grant: 12 * 3_600_000, other: 7 * 24 * 3_600_000 };

export const agentRecords = new Records<AgentRecord>("agents", 1);

export class AgentSteps {
  /** The tasks that this process is carrying out. */
  readonly underWay = new Set<{ key: string }>();
  #looks = new Map<string, Observation>();

  /** Gives the effects that are now this process's to carry out, and whether another look is wanted soon. */
  async take(scene: AgentSurvey, shared: SharedCircumstances, context: StepContext) {
    const records = agentRecords.readAll(context);
    const items = readItems(context);
    const configKey = shortId(context.config);
    const due: { effect: SupervisorEffect; look: Observation }[] = [];
    const looks = new Map<string, Observation>();
    let settling = false;
    for (const seen of scene.watched.filter(({ program }) => program.role === "agent")) {
      const key = paneKey(seen.pane);
      const known = records.get(key);
      const options = { starting: scene.starting.has(seen.pane.id), approved: known?.approved ?? [], configKey };
      const look = await lookAt(seen, { ...options, last: this.#looks.get(key) }, context);
      looks.set(key, look);
      const own = items.filter(({ from }) => from?.key === key);
      // A task of this supervisor's own that a fault has cut short counts as that of one which has died.
      const hasTask = [...this.underWay].some((task) => task.key === key);
      const running = shared.running.filter((id) => id !== shared.supervisor || hasTask);
      const event = {
        type: "seen",
        sight: look.sight,
        circumstances: circumstancesOf(look.sight.agent, own, { ...shared, running }, context),
      } as const;
      const first = newRecord(look.sight, context.now());
      const result = await advance(key, known ?? first, event, context);
      settling ||= result.settling === true;
      if (!result.settling || !result.record.busy) await post(result.record, look, own, context);
      due.push(...result.effects.map((effect) => ({ effect, look })));
    }
    for (const [key, record] of records)
      if (!looks.has(key) && hasGone(record, scene, this.#looks.has(key)))
        await this.#bury(record, items, shared, context);
    this.#looks = looks;
    await closeStale(items, [...looks.values()], context);
    return { due, settling };
  }

  async #bury(record: AgentRecord, items: readonly InboxItem[], shared: SharedCircumstances, context: StepContext) {
    const { key } = record.agent;
    const own = items.filter(({ from }) => from?.key === key);
    const unseenMs = context.now() - record.seenMs;
    const hasEnded = record.process ? !isSameProcess(record.process) : !record.agent.pane.startsWith("@");
    const isNews =
      hasEnded && (this.#looks.has(key) || unseenMs < (record.state === "idle" ? WATCHED_MS : STALE_MS.exited));
    const circumstances = circumstancesOf(record.agent, own, shared, context);
    const finished = isNews && ((await hadFinished(record.agent, context)) ?? record.finished);
    const { waiting } = step({ ...record, finished }, { type: "gone", circumstances }, context.now()).record;
    await post({ ...record, waiting: isNews ? waiting : undefined }, undefined, own, context);
    // A session that is known only through its hook is out of sight between two calls, and must not be urged anew.
    if (!hasEnded && record.urged && unseenMs < STALE_MS.exited) return;
    await agentRecords.update(key, context, () => undefined);
  }
}

/** Most steps change nothing, and need no lock. One that does is taken again under the lock, so only one process gets its effects. */
export async function advance(
  key: string,
  known: AgentRecord,
  event: AgentEvent,
  context: InboxContext,
): Promise<StepResult> {
  const isSame = (a: AgentRecord, b: AgentRecord | undefined): boolean =>
    b !== undefined && isDeepStrictEqual(JSON.parse(JSON.stringify(a)), JSON.parse(JSON.stringify(b)));
  let result = step(known, event, context.now());
  if (isSame(result.record, agentRecords.read(key, context)) && result.effects.length === 0) return result;
  await agentRecords.update(key, context, (stored) => {
    result = step(stored ?? known, event, context.now());
    return isSame(result.record, stored) ? stored : result.record;
  });
  return result;
}

export function circumstancesOf(
  agent: LiveAgent,
  own: readonly InboxItem[],
  shared: SharedCircumstances,
  context: InboxContext & Pick<StepContext, "config">,
): StepInputs {
  const { key, session } = agent;
  const setAside = own.flatMap(({ id, from, kind, request, subject, timesSetAside = 1, grant }): SetAside[] =>
    kind === "set_aside" && request && isSameAgent(from, agent)
      ? [{ itemId: id, actionKey: request.actionKey, subject, times: timesSetAside, grant }]
      : [],
  );
  const started = startedAgents.read(key, context) !== undefined;
  const retired = isRetired({ paneKey: key, session }, context);
  return { ...shared, settings: context.config.supervise, started, retired, setAside };
}

/** An agent on a server that this process does not watch is out of sight too, so its process must be known to have ended. */
function hasGone({ agent, process }: AgentRecord, { found, filter, watched }: AgentSurvey, wasSeen: boolean): boolean {
  if (found.excluded.some((pane) => paneKey(pane) === agent.key)) return false;
  if (filterPanes([{ sessions: agent.names }], filter).length === 0) return false;
  // A session without a pane also goes when its agent starts another.
  if (agent.pane.startsWith("@")) return !found.panes.some((pane) => paneKey(pane) === agent.key);
  const seen = watched.find(({ pane }) => paneKey(pane) === agent.key);
  if (seen && seen.program.role !== "agent" && !seen.program.relays && !process) return true;
  return process?.birth ? !isSameProcess(process) : wasSeen && !found.panes.some((pane) => paneKey(pane) === agent.key);
}

async function closeStale(
  items: readonly InboxItem[],
  looks: readonly Observation[],
  context: StepContext,
): Promise<void> {
  for (const { id, kind, kept, grant, openedAt, from } of items) {
    if (!kept || kind === "question") continue;
    const isResumed =
      kind === "exited" && from?.session && looks.some(({ sight }) => sight.agent.session === from.session);
    const limitMs = grant ? STALE_MS.grant : kind === "exited" ? STALE_MS.exited : STALE_MS.other;
    if (isResumed || context.now() - (grant?.atMs ?? Date.parse(openedAt)) > limitMs)
      await closeItem(id, "elsewhere", context);
  }
}
