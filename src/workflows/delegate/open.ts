// Opens an agent's window and records it, within the owner's cap.

import fs from "node:fs";
import path from "node:path";
import { withSignal } from "../../core/context.js";
import type { PaneContext } from "../../panes/context.js";
import { type Survey, survey } from "../../panes/find.js";
import { type Pane, paneKey } from "../../panes/multiplexers/multiplexer.js";
import {
  closePane,
  findSeat,
  inheritedEnvironment,
  openWindow,
  type WindowSeat,
} from "../../panes/multiplexers/tmux/open.js";
import { markLaunch } from "../../panes/watch/turn-mark.js";
import { appendAudit, callerFieldsOf } from "../../store/audit.js";
import { startedAgents, takeovers, type Worktree } from "../../store/started-agents.js";
import { withLock } from "../../system/lock.js";
import { refusal, WatchmateError } from "../../text/errors.js";
import { clip } from "../../text/format.js";
import { isWithin } from "../../text/is-within.js";
import { redact } from "../../text/redact.js";
import { type AgentCommand, commandFor, serverEnvironment } from "./command.js";
import type { StartPlan } from "./plan.js";
import { recordTakeover, requireNotTakenOver } from "./take-over.js";

const MAX_TASK_CHARS = 2000;
const KEEP_RECORDS_MS = 30 * 86_400_000;

/** Gives the command with which the agent would start in a folder. It throws where the agent may not be started. */
export async function checkStart(plan: StartPlan, cwd: string, context: PaneContext): Promise<AgentCommand> {
  const found = await survey(context);
  refuseOverCap(found, context);
  return commandFor(plan, cwd, await inheritedEnvironment(await seatIn(found, context), context), context);
}

export function openAgent(
  plan: StartPlan,
  { cwd, worktree, command }: { cwd: string; worktree: Worktree | undefined; command: AgentCommand },
  given: PaneContext,
): Promise<Pane> {
  const { agent, request, predecessor, resumed } = plan;
  return withStartLock(given, async () => {
    // A cancellation between the window and its record would leave an agent that nothing counts.
    const context = withSignal(given, new AbortController().signal);
    const found = await survey(context);
    refuseOverCap(found, context);
    if (predecessor) requireNotTakenOver(predecessor.session, context);
    forgetOldRecords(found, context);
    const { context: _, ...asked } = request;
    const parent = plan.parent ?? found.own?.id;
    const entry = {
      ...callerFieldsOf(context),
      version: 2 as const,
      by: "caller" as const,
      agent: agent.id,
      session: resumed?.id,
      parent,
      cwd,
      request: asked,
      sent: [],
    };
    await appendAudit({ ...entry, pane: "", outcome: "intended" }, context);
    const id = await openWindow({ name: agent.id, cwd, ...command }, await seatIn(found, context), context);
    const { panes, excluded } = await survey(context);
    const pane = [...panes, ...excluded].find((each) => each.id === id);
    if (!pane)
      throw new WatchmateError(
        "exited",
        `The agent in ${id} ended at once.`,
        `Run ${agent.program} yourself to see why.`,
      );
    try {
      const where = { pane: id, pane_key: paneKey(pane) };
      const task = request.task && clip(redact(request.task), MAX_TASK_CHARS);
      const record = { ...where, pid: pane.pid, agent: agent.id, task, time: entry.time, cwd, parent };
      startedAgents.write(where.pane_key, { ...record, worktree: worktree ?? worktreeAround(cwd, context) }, context);
      if (predecessor) recordTakeover(predecessor, id, context);
      await appendAudit({ ...entry, ...where, location: pane.location, outcome: "started" }, context);
      if (plan.prompt) await markLaunch(pane, Date.parse(entry.time), context);
      return pane;
    } catch (error) {
      await closePane(pane, context);
      throw error;
    }
  });
}

/** Whoever writes a record of a started agent holds this. */
export function withStartLock<T>({ stateDir, signal }: PaneContext, work: () => Promise<T>): Promise<T> {
  return withLock(path.join(stateDir, "locks", "start"), { signal, what: "the start of an agent" }, work);
}

function seatIn({ own, panes, processes }: Survey, context: PaneContext): Promise<WindowSeat> {
  const beside = own?.multiplexer.name === "tmux" && panes.includes(own) ? own : undefined;
  return findSeat(beside, serverEnvironment(context.env), processes, context);
}

function refuseOverCap({ panes, excluded }: Survey, context: PaneContext): void {
  const running = [...panes, ...excluded].filter(
    (pane) => pane.obstacle !== "dead" && startedAgents.read(paneKey(pane), context),
  );
  if (running.length < context.config.delegate.max_agents) return;
  throw refusal(
    "policy",
    `${running.length} started agents are still running, which is the owner's limit (delegate.max_agents).`,
    "Give the task to one that is idle with nudge_pane, or end one that has finished with stop_agent.",
  );
}

/** An agent that resumes or takes over in a worktree of watchmate's making inherits it. */
function worktreeAround(cwd: string, context: PaneContext): Worktree | undefined {
  const records = [...startedAgents.readAll(context).values()].sort((a, b) => b.time.localeCompare(a.time));
  return records.find(({ worktree }) => worktree && isWithin(cwd, worktree.path))?.worktree;
}

function forgetOldRecords({ panes, excluded }: Survey, context: PaneContext): void {
  const open = new Set([...panes, ...excluded].map(paneKey));
  const isOver = ({ time, pane_key = "" }: { time: string; pane_key?: string | undefined }): boolean =>
    context.now() - Date.parse(time) > KEEP_RECORDS_MS && !open.has(pane_key);
  for (const [key, record] of startedAgents.readAll(context)) {
    if (isOver(record) && !(record.worktree && fs.existsSync(record.worktree.path)))
      startedAgents.write(key, undefined, context);
  }
  for (const [key, record] of takeovers.readAll(context)) if (isOver(record)) takeovers.write(key, undefined, context);
}
