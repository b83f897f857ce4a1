// All that can be checked about a start before anything is made.
import fs from "node:fs/promises";
import { agentsWith } from "../../agents/index.js";
import type { PaneContext } from "../../panes/context.js";
import { resolvePath, unlessMissing } from "../../system/files.js";
import { findProgram } from "../../system/programs.js";
import { refusal, WatchmateError } from "../../text/errors.js";
import type { Launch } from "./command.js";
import { ownSession, promptFor, sessionToResume, TAKE_OVER_TASK } from "./prompt.js";
import { identifyStarter, requireAllowedFolder } from "./starter.js";
import { findPredecessor, type Predecessor } from "./take-over.js";

export interface StartRequest {
  agent: string;
  task?: string | undefined;
  cwd?: string | undefined;
  worktree?: string | undefined;
  /** Put the caller's own context around the task. */
  context?: boolean | undefined;
  resume?: string | undefined;
  /** A pane or a session whose work the new agent carries on. */
  take_over?: string | undefined;
  record?: boolean | undefined;
}

export interface StartPlan extends Launch {
  /** The request, with the task that a takeover gets by default. */
  request: StartRequest;
  /** A real path. */
  folder: string;
  /** The prompt, where it is sent once the agent is up. */
  latePrompt: string | undefined;
  predecessor: Predecessor | undefined;
  /** The caller's session. */
  parent: string | undefined;
}

export async function planStart(given: StartRequest, context: PaneContext): Promise<StartPlan> {
  requireDelegation(context);
  const clash = given.take_over && (["cwd", "worktree", "resume", "context"] as const).find((name) => given[name]);
  if (clash) throw new WatchmateError("usage", "take_over gives the folder and the context.", `Leave ${clash} out.`);
  const { agent, launcher, program } = await installedAgent(given.agent, context);
  const starter = await identifyStarter(context);
  const resumed = given.resume ? await sessionToResume(given.resume, agent, context) : undefined;
  const predecessor = given.take_over ? await findPredecessor(given.take_over, context) : undefined;
  const folder = await realFolder(resolvePath(given.cwd ?? predecessor?.cwd ?? resumed?.cwd ?? ".", context));
  // Some agents go back to a resumed session's folder by themselves.
  for (const each of [folder, resumed?.cwd ?? folder]) await requireAllowedFolder(each, starter, context);
  const request = { ...given, task: given.task ?? (predecessor && TAKE_OVER_TASK) };
  const parent = starter.sessionId;
  const source = given.context ? ownSession(starter.session, given.task) : predecessor?.session;
  const prompt = request.task === undefined ? undefined : await promptFor(request.task, source, parent, context);
  const latePrompt = resumed && launcher.resumesWithoutPrompt ? prompt : undefined;
  const launch = { agent, launcher, program, resumed, prompt: latePrompt ? undefined : prompt };
  return { ...launch, byAgent: starter.agentFolder !== undefined, request, folder, latePrompt, predecessor, parent };
}

function requireDelegation({ readOnly, config, configFile }: PaneContext): void {
  if (!readOnly && config.delegate.allow) return;
  throw refusal(
    "policy",
    "the owner does not allow agents to be started.",
    `Tell the human, who can set delegate.allow in ${configFile}.`,
  );
}

async function installedAgent(
  id: string,
  context: PaneContext,
): Promise<Pick<Launch, "agent" | "launcher" | "program">> {
  const known = agentsWith("launch");
  const agent = known.find((each) => each.id === id);
  if (!agent) {
    const next = `Use one of: ${known.map((each) => each.id).join(", ")}.`;
    throw new WatchmateError("usage", `${id} is not an agent that can be started.`, next);
  }
  const program = findProgram(agent.program, context.env);
  if (program) return { agent, launcher: await agent.launch(), program };
  throw new WatchmateError(
    "not_installed",
    `${agent.program} is not on the PATH.`,
    "Install it, or name another agent.",
  );
}

async function realFolder(folder: string): Promise<string> {
  if ((await unlessMissing(fs.stat(folder)))?.isDirectory()) return fs.realpath(folder);
  throw new WatchmateError("not_found", `There is no folder ${folder}.`, "Check cwd.");
}
