import { setTimeout as sleep } from "node:timers/promises";
import type { PaneContext } from "../../panes/context.js";
import { resolvePane, type Survey, survey } from "../../panes/find.js";
import { type Pane, paneKey } from "../../panes/multiplexers/multiplexer.js";
import { closePane } from "../../panes/multiplexers/tmux/open.js";
import { appendAudit, callerFieldsOf } from "../../store/audit.js";
import { type StartedAgent, startedAgents, type Worktree } from "../../store/started-agents.js";
import { killGroup } from "../../system/kill.js";
import { isAlive } from "../../system/process.js";
import { refusal } from "../../text/errors.js";
import { clip, plural } from "../../text/format.js";
import { isWithin } from "../../text/is-within.js";
import { withStartLock } from "./open.js";
import { unsavedWork } from "./unsaved-work.js";
import { removeWorktree } from "./worktree.js";

const EXIT_MS = 5000;
const POLL_MS = 50;
const MAX_NAMED = 8;

export interface StopRequest {
  pane: string;
  remove_worktree?: boolean | undefined;
}

export interface Stopped {
  pane: string;
  agent: string;
  /** False when it had already ended. */
  was_running: boolean;
  worktree?: string | undefined;
  worktree_removed?: boolean | undefined;
  /** The worktree's branch, unless that was removed for having no commit of its own. */
  branch?: string | undefined;
  /** Why a worktree that was to be removed is kept. */
  note?: string | undefined;
}

/** Ends an agent that watchmate started. If its worktree is to go and cannot, the agent is left running to save its work. */
export async function stopAgent(request: StopRequest, context: PaneContext): Promise<Stopped> {
  if (context.readOnly) throw refusal("policy", "this server is read-only.", "Tell the human.");
  const { record, pane } = findStarted(request.pane, await survey(context), context);
  const { worktree, agent, pane_key, cwd } = record;
  const toRemove = request.remove_worktree ? worktree : undefined;
  const obstacle = toRemove && (await obstacleToRemoval(toRemove, pane_key, context));
  if (obstacle) {
    throw refusal(
      "unsaved_work",
      `nothing was stopped or removed, because ${obstacle}.`,
      "Settle that first, or leave remove_worktree out.",
    );
  }
  const fields = callerFieldsOf(context);
  const stopped = { ...record, stopped_at: record.stopped_at ?? fields.time };
  await withStartLock(context, async () => startedAgents.write(pane_key, stopped, context));
  const entry = {
    ...fields,
    by: "caller" as const,
    pane: record.pane,
    pane_key,
    agent,
    cwd,
    request: { ...request },
    sent: [],
  };
  await appendAudit({ ...entry, version: 2, outcome: "stopped" }, context);
  if (pane) await end(pane, context);
  const result = {
    pane: record.pane,
    agent,
    was_running: pane !== undefined && pane.obstacle !== "dead",
    worktree: worktree?.path,
    branch: worktree?.branch,
  };
  if (!toRemove) return result;
  // The agent may have written something in its last moments.
  const late = await obstacleToRemoval(toRemove, pane_key, context);
  if (late) return { ...result, worktree_removed: false, note: `The worktree is kept, because ${late}.` };
  const { keptBranch } = await removeWorktree(toRemove, context);
  return { ...result, worktree_removed: true, branch: keptBranch ? toRemove.branch : undefined };
}

/** A pane that has closed is still known by its id, so that its worktree can be removed. */
function findStarted(target: string, found: Survey, context: PaneContext): { record: StartedAgent; pane?: Pane } {
  const records = [...startedAgents.readAll(context).values()].sort((a, b) => b.time.localeCompare(a.time));
  const closed = records.find((record) => record.pane === target);
  if (closed && ![...found.panes, ...found.excluded].some(({ id }) => id === target)) return { record: closed };
  const pane = resolvePane(target, found);
  const record = records.find(({ pane_key, pid }) => pane_key === paneKey(pane) && pid === pane.pid);
  if (!record)
    throw refusal("not_started", `watchmate did not start what runs in ${pane.id}.`, "Leave it to the human.");
  if (pane === found.own) throw refusal("own_pane", `${pane.id} is your own pane.`, "End your turn instead.");
  return { record, pane };
}

async function obstacleToRemoval(
  worktree: Worktree,
  ownKey: string,
  context: PaneContext,
): Promise<string | undefined> {
  const { panes, excluded } = await survey(context);
  const user = [...panes, ...excluded].find(
    (pane) => paneKey(pane) !== ownKey && pane.obstacle !== "dead" && pane.cwd && isWithin(pane.cwd, worktree.path),
  );
  if (user) return `pane ${user.id} works in ${worktree.path}`;
  const unsaved = await unsavedWork(worktree, context);
  if (unsaved.length === 0) return undefined;
  const more = unsaved.length > MAX_NAMED ? ` and ${plural(unsaved.length - MAX_NAMED, "more path")}` : "";
  return `${worktree.path} holds work that is nowhere else: ${unsaved
    .slice(0, MAX_NAMED)
    .map((name) => clip(name, 100))
    .join(", ")}${more}`;
}

/** Closing the pane hangs up on the agent, which lets it finish its log. One that ignores this is killed. */
async function end(pane: Pane, context: PaneContext): Promise<void> {
  await closePane(pane, context);
  if (pane.pid === undefined || pane.obstacle === "dead") return;
  for (const deadline = performance.now() + EXIT_MS; isAlive(-pane.pid); await sleep(POLL_MS)) {
    if (performance.now() > deadline) return killGroup(pane.pid);
  }
}
