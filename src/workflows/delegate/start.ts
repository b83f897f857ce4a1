import fs from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { agentsWith } from "../../agents/index.js";
import { plainText } from "../../agents/kit/rows.js";
import { withoutCaller } from "../../llm/backends/agent-run.js";
import type { PaneContext } from "../../panes/context.js";
import { resolvePane, survey } from "../../panes/find.js";
import { type Inspection, inspectPane } from "../../panes/inspect.js";
import { maskedScreen } from "../../panes/masked.js";
import { type Pane, paneKey } from "../../panes/multiplexers/multiplexer.js";
import { openWindow } from "../../panes/multiplexers/tmux/open.js";
import { nudge } from "../../panes/nudge/index.js";
import { refusal } from "../../panes/nudge/request.js";
import { markLaunch } from "../../panes/watch/turn-mark.js";
import { callerSession } from "../../sessions/index.js";
import { appendAudit, callerFieldsOf, readAudit } from "../../store/audit.js";
import { resolvePath, unlessMissing } from "../../system/files.js";
import { withLock } from "../../system/lock.js";
import { findProgram } from "../../system/programs.js";
import { WatchmateError } from "../../text/errors.js";
import { redactedLine } from "../../text/redact.js";
import { startRecorder } from "../record/detached.js";
import { promptFor, sessionToResume } from "./launch.js";
import { addWorktree } from "./worktree.js";

const START_MS = 20_000;
/** A task that is sent only once the agent is up would be lost, so that is awaited longer. */
const LATE_START_MS = 40_000;
/** An agent writes its log a moment after its first prompt. */
const SESSION_MS = 3000;
const POLL_MS = 250;
/** tmux pushes the last output of a program that has failed into the history. */
const LAST_WORDS_LINES = 40;

export interface StartRequest {
  agent: string;
  task?: string | undefined;
  cwd?: string | undefined;
  worktree?: string | undefined;
  /** Put the caller's own context around the task. */
  context?: boolean | undefined;
  resume?: string | undefined;
  record?: boolean | undefined;
}

export interface Started {
  seen: Inspection;
  cwd: string;
  branch: string | undefined;
  recording: string | undefined;
  note: string | undefined;
}

/** Starts an agent in a new tmux window, and waits until it shows something that can be read. */
export async function startAgent(request: StartRequest, context: PaneContext): Promise<Started> {
  if (context.readOnly || !context.config.delegate.allow)
    throw refusal(
      "policy",
      "the owner does not allow agents to be started.",
      `Tell the human, who can set delegate.allow in ${context.configFile}.`,
    );
  const known = agentsWith("launch");
  const agent = known.find(({ id }) => id === request.agent);
  if (!agent)
    throw new WatchmateError(
      "usage",
      `${request.agent} is not an agent that can be started.`,
      `Use one of: ${known.map(({ id }) => id).join(", ")}.`,
    );
  const program = findProgram(agent.program, context.env);
  if (!program)
    throw new WatchmateError(
      "not_installed",
      `${agent.program} is not on the PATH.`,
      "Install it, or name another agent.",
    );
  const resumed = request.resume ? await sessionToResume(request.resume, agent, context) : undefined;
  const folder = resolvePath(request.cwd ?? resumed?.cwd ?? ".", context);
  if (!(await unlessMissing(fs.stat(folder)))?.isDirectory())
    throw new WatchmateError("not_found", `There is no folder ${folder}.`, "Check cwd.");
  const prompt = await promptFor(request, context);
  const late = resumed && agent.resumesWithoutPrompt ? prompt : undefined;
  const command = [program, ...agent.launch({ prompt: late ? undefined : prompt, session: resumed?.id })];

  const lock = { signal: context.signal, what: "the start of an agent" };
  const { pane, cwd } = await withLock(path.join(context.stateDir, "locks", "start"), lock, async () => {
    const { panes, excluded, own, processes } = await survey(context);
    await refuseOverCap([...panes, ...excluded], context);
    const { context: _, ...asked } = request;
    const entry = {
      ...callerFieldsOf(context),
      by: "caller" as const,
      agent: agent.id,
      session: resumed?.id,
      parent: (await callerSession(context, "start_agent"))?.id ?? own?.id,
      request: asked,
      sent: [],
    };
    await appendAudit({ ...entry, version: 2, pane: "", cwd: folder, outcome: "intended" }, context);
    const cwd = request.worktree ? await addWorktree(folder, request.worktree, context) : folder;
    const beside = own?.multiplexer.name === "tmux" && panes.includes(own) ? own : undefined;
    const id = await openWindow(
      { name: agent.id, cwd, command, beside, env: await withoutCaller(context.env) },
      processes,
      context,
    );
    const pane = resolvePane(id, await survey(context));
    await appendAudit(
      { ...entry, version: 2, pane: id, pane_key: paneKey(pane), location: pane.location, cwd, outcome: "started" },
      context,
    );
    return { pane, cwd };
  });
  if (request.task && !late) await markLaunch(pane, context);
  const recorded = request.record
    ? await startRecorder(pane, context).catch((error: unknown) =>
        error instanceof WatchmateError ? error : Promise.reject(error),
      )
    : undefined;
  const up = await awaitStart(pane, request.task !== undefined && !late, late ? LATE_START_MS : START_MS, context);
  const unsent = late && (await sendTask(pane, late, context));
  const seen = late ? await inspectPane(pane.id, context) : up;
  const unrecorded = typeof recorded === "object" && `It is not being recorded. ${recorded.message}`;
  const note = [unsent, unrecorded].filter(Boolean).join(" ") || undefined;
  return { seen, cwd, branch: request.worktree, recording: typeof recorded === "string" ? recorded : undefined, note };
}

/** Gives the reason when the task has not been submitted. */
async function sendTask(pane: Pane, text: string, context: PaneContext): Promise<string | undefined> {
  try {
    return (await nudge({ pane: pane.id, text }, context)).note;
  } catch (error) {
    if (!(error instanceof WatchmateError)) throw error;
    return `The task was not sent; send it with nudge_pane. ${error.message}`;
  }
}

async function refuseOverCap(panes: readonly Pane[], context: PaneContext): Promise<void> {
  const { entries } = await readAudit(context, { word: '"outcome":"started"' });
  const started = new Set(entries.map(({ pane_key }) => pane_key));
  const running = panes.filter((pane) => pane.obstacle !== "dead" && started.has(paneKey(pane)));
  if (running.length < context.config.delegate.max_agents) return;
  throw refusal(
    "policy",
    `${running.length} started agents are still running, which is the owner's limit (delegate.max_agents).`,
    "Give the task to one that is idle with nudge_pane, or end one that has finished.",
  );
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
