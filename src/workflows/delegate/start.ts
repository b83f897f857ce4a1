import { setTimeout as sleep } from "node:timers/promises";
import { plainText } from "../../agents/kit/rows.js";
import { nudge } from "../../approvals/nudge.js";
import { saveCheckpoint } from "../../checkpoints/save.js";
import { withSignal } from "../../core/context.js";
import type { PaneContext } from "../../panes/context.js";
import { type Inspection, inspectPane } from "../../panes/inspect.js";
import { maskedScreen } from "../../panes/masked.js";
import { type Pane, paneKey } from "../../panes/multiplexers/multiplexer.js";
import { closePane } from "../../panes/multiplexers/tmux/open.js";
import { placeOf } from "../../project/place.js";
import { startedAgents, type Worktree } from "../../store/started-agents.js";
import { errorCode, WatchmateError } from "../../text/errors.js";
import { redactedLine } from "../../text/redact.js";
import { startRecorder } from "../record/detached.js";
import { checkStart, openAgent, withStartLock } from "./open.js";
import { planStart, type StartPlan, type StartRequest } from "./plan.js";
import { endOwnWait, forgetTakeover } from "./take-over.js";
import { unsavedWork } from "./unsaved-work.js";
import { addWorktree, removeWorktree } from "./worktree.js";

const START_MS = 20_000;
/** A task that is sent only once the agent is up would be lost, so that is awaited longer. */
const LATE_START_MS = 40_000;
/** An agent writes its log a moment after its first prompt. */
const SESSION_MS = 3000;
const POLL_MS = 250;
/** tmux pushes the last output of a program that has failed into the history. */
const LAST_WORDS_LINES = 40;

export interface Started {
  seen: Inspection;
  cwd: string;
  branch: string | undefined;
  /** The session whose work it carries on. */
  took_over: string | undefined;
  recording: string | undefined;
  note: string | undefined;
}

/** Starts an agent in a new tmux window, and waits until it shows something that can be read. */
export async function startAgent(request: StartRequest, context: PaneContext): Promise<Started> {
  const plan = await planStart(request, context);
  const { predecessor, resumed, latePrompt } = plan;
  const { pane, cwd, worktree, notes } = await open(plan, context);
  const recorded = request.record ? await orError(startRecorder(pane, context)) : undefined;
  const up = await awaitStart(pane, plan.prompt !== undefined, latePrompt ? LATE_START_MS : START_MS, context).catch(
    async (error: unknown) => {
      if (["exited", "not_found"].includes(errorCode(error) ?? "")) await clearAway(plan, pane, worktree, context);
      throw error;
    },
  );
  if (resumed) forgetTakeover(resumed, context);
  notes.push(
    latePrompt && (await sendTask(pane, latePrompt, context)),
    predecessor && (await endOwnWait(predecessor, context)),
    typeof recorded === "object" ? `It is not being recorded. ${recorded.message}` : undefined,
  );
  return {
    seen: latePrompt ? await inspectPane(pane.id, context) : up,
    cwd,
    branch: request.worktree,
    took_over: predecessor?.session.id,
    recording: typeof recorded === "string" ? recorded : undefined,
    note: notes.filter(Boolean).join(" ") || undefined,
  };
}

async function open(
  plan: StartPlan,
  context: PaneContext,
): Promise<{ pane: Pane; cwd: string; worktree: Worktree | undefined; notes: (string | undefined)[] }> {
  const { folder, request } = plan;
  // A start that will be refused must not wait for a worktree first.
  const inFolder = await checkStart(plan, folder, context);
  const made = request.worktree ? await addWorktree(folder, request.worktree, context) : undefined;
  const { cwd = folder, worktree, notes = [] } = made ?? {};
  try {
    const command = made ? await checkStart(plan, cwd, context) : inFolder;
    const unsaved = plan.agent.asksToLeaveSandbox ? await saveProject(plan, cwd, context) : undefined;
    const pane = await openAgent(plan, { cwd, worktree, command }, context);
    return { pane, cwd, worktree, notes: [command.note, ...notes, unsaved] };
  } catch (error) {
    if (worktree) await removeWorktree(worktree, withSignal(context, new AbortController().signal));
    throw error;
  }
}

/** Inside its sandbox an agent changes the project unasked, so no approval would save it. Gives a note if saving fails. */
async function saveProject({ agent }: StartPlan, cwd: string, context: PaneContext): Promise<string | undefined> {
  const [root] = placeOf(cwd, context).roots;
  const saved =
    root && (await orError(saveCheckpoint({ root, paths: [], label: `start ${agent.id}`, agent: agent.id }, context)));
  return saved instanceof WatchmateError ? `No checkpoint was saved. ${saved.message}` : undefined;
}

/** Takes back a start whose agent has ended at once. */
async function clearAway(
  { predecessor }: StartPlan,
  pane: Pane,
  worktree: Worktree | undefined,
  context: PaneContext,
): Promise<void> {
  await closePane(pane, context);
  if (predecessor) forgetTakeover(predecessor.session, context);
  if (worktree && (await unsavedWork(worktree, context)).length > 0) return;
  if (worktree) await removeWorktree(worktree, context);
  await withStartLock(context, async () => startedAgents.write(paneKey(pane), undefined, context));
}

/** For a step without which the agent still works. */
function orError<T>(step: Promise<T>): Promise<T | WatchmateError> {
  return step.catch((error: unknown) => (error instanceof WatchmateError ? error : Promise.reject(error)));
}

/** Gives the reason when the task has not been submitted. */
async function sendTask(pane: Pane, text: string, context: PaneContext): Promise<string | undefined> {
  const sent = await orError(nudge({ pane: pane.id, text }, context));
  return sent instanceof WatchmateError ? `The task was not sent; send it with nudge_pane. ${sent.message}` : sent.note;
}

async function awaitStart(pane: Pane, hasTask: boolean, limitMs: number, context: PaneContext): Promise<Inspection> {
  let deadline = performance.now() + limitMs;
  for (;;) {
    const seen = await inspectPane(pane.id, context, LAST_WORDS_LINES);
    const { state } = seen.verdict;
    if (seen.pane.obstacle === "dead") {
      const said = redactedLine(plainText(maskedScreen(seen, LAST_WORDS_LINES)).replace(/\s+/g, " ").slice(-600), 600);
      throw new WatchmateError(
        "exited",
        `The agent in ${pane.id} ended at once: ${JSON.stringify(said)}`,
        "Mend that, and start it again.",
      );
    }
    const isUp = state !== "unknown" && state !== "not_agent";
    if (isUp && (state !== "idle" || !hasTask)) deadline = Math.min(deadline, performance.now() + SESSION_MS);
    if (state === "blocked" || (isUp && (seen.snapshot.log || !hasTask)) || performance.now() > deadline) return seen;
    await sleep(POLL_MS, undefined, { signal: context.signal });
  }
}
