import { existsSync } from "node:fs";
import path from "node:path";
import type { Context } from "../../core/context.js";
import { clip } from "../../text/format.js";
import { activeFiles, shortPath } from "../context/active-files.js";
import { type Quote, titleOf } from "../context/quotes.js";
import { projectAt } from "../discovery/project.js";
import { type LogStep, messagesOf, type Session } from "../model.js";
import { sourceOf } from "../sources.js";
import { isoTime } from "../time.js";
import { type CommandRun, checksIn, failuresIn, passingChecksIn } from "./commands.js";
import { branchIn, type Commit, commitsIn, lastCleanMs, pullRequestIn, stillReachable } from "./git.js";
import { type PastedFailure, pastedFailureIn } from "./pasted-failure.js";
import { type ProjectCall, projectCalls } from "./project-calls.js";
import { type TodoItem, todosIn } from "./todos.js";

const MAX = { commits: 5, checks: 3, patterns: 5, failures: 4, files: 100, planChars: 400 };
const PLAN_FILE = /(?:^|\/)plans?\/[^/]+\.md$|(?:^|\/)[^/]*\b(?:plan|todo)\b[^/]*\.md$/i;

/** Where the work stands, read from the tool calls and their results. What the log does not tell is absent. */
export interface WorkState {
  todos?: TodoItem[] | undefined;
  /** The latest plan that was put up for approval: its title, or its headings. */
  plan?: { line: number; text: string; approved: boolean | undefined } | undefined;
  plan_files?: string[] | undefined;
  /** The last test, build or lint run, and the last runs of other such commands, newest first. */
  last_check?: CommandRun | undefined;
  other_checks?: CommandRun[] | undefined;
  /** A failure that the human pasted after the last check and the last commit. */
  pasted_failure?: PastedFailure | undefined;
  /** Other commands that failed and were not run again with success, newest first. */
  failed?: CommandRun[] | undefined;
  branch?: string | undefined;
  commits?: Commit[] | undefined;
  pull_request?: string | undefined;
  /** The project's files that were edited after the last commit in the log. */
  uncommitted?: string[] | undefined;
  instruction_files?: string[] | undefined;
}

/**
 * The state, and the project's patterns: its instruction files and the checks that it runs. `steps` are in order of
 * time. What failed before the last commit or before `fromMs` belongs to other work.
 */
export async function workState(
  steps: readonly LogStep[],
  session: Session,
  fromMs: number,
  context: Context,
): Promise<{ state: WorkState; patterns: Quote[] }> {
  const calls = await projectCalls(steps, session, context);
  const { cwd } = session;
  const edited = (some: readonly LogStep[]): string[] =>
    activeFiles(some, cwd).flatMap((file) => (file.action === "edited" ? [file.path] : []));
  const cleanMs = lastCleanMs(calls);
  const checks = checksIn(calls);
  const [lastCheck, ...otherChecks] = checks
    .filter(({ call, edited_since }, age) => age === 0 || !edited_since || call.timeMs > cleanMs)
    .map(({ call: _, ...run }) => run);
  const instructions = await instructionFiles(calls, session, context);
  const logged = commitsIn(calls).slice(-MAX.commits);
  const state = {
    todos: some(todosIn(calls)),
    plan: planIn(steps),
    plan_files: some(
      edited(steps)
        .filter((file) => PLAN_FILE.test(file))
        .slice(0, 3),
    ),
    last_check: lastCheck,
    pasted_failure: pastedFailureIn(steps, Math.max(cleanMs, checks[0]?.call.timeMs ?? cleanMs)),
    other_checks: some(otherChecks.slice(0, MAX.checks)),
    failed: some(failuresIn(calls.filter(({ timeMs }) => timeMs >= Math.max(fromMs, cleanMs))).slice(0, MAX.failures)),
    branch: branchIn(steps, calls),
    commits: some(cwd && existsSync(cwd) ? await stillReachable(logged, cwd, context) : logged),
    pull_request: pullRequestIn(calls),
    uncommitted: some(edited(calls.filter(({ timeMs }) => timeMs > cleanMs)).slice(0, MAX.files)),
    instruction_files: some(instructions),
  };
  const pattern = (text: string, line: number, timeMs: number): Quote => ({
    speaker: "tool",
    text,
    line,
    time: isoTime(timeMs),
  });
  const patterns = [
    ...instructions.map((file) => pattern(`Instructions: ${shortPath(file, cwd)}`, 0, steps[0]?.timeMs ?? 0)),
    ...[...passingChecksIn(calls)]
      .slice(0, MAX.patterns)
      .reverse()
      .map(([name, { line, timeMs }]) => pattern(`Checked with \`${clip(name, 100)}\``, line, timeMs)),
  ];
  return { state, patterns };
}

/** Those that the project has, or that the session read in it. */
async function instructionFiles(
  calls: readonly ProjectCall[],
  { cwd, agent }: Session,
  context: Context,
): Promise<string[]> {
  const folders = cwd?.startsWith("/") ? [cwd, (await projectAt(cwd, context.home)).root] : [];
  const names = (await sourceOf(agent))?.instructionFiles ?? [];
  const used = activeFiles(
    calls.filter(({ status }) => status === "ok"),
    cwd,
  );
  const files = [
    ...folders.flatMap((folder) => names.map((name) => path.join(folder, name))).filter((file) => existsSync(file)),
    ...used.flatMap((file) => (names.includes(path.basename(file.path)) ? [file.path] : [])),
  ];
  return [...new Set(files)].slice(0, MAX.patterns);
}

/** What is left of it when room is short. */
export function briefState({ todos, last_check, pasted_failure, branch, commits }: WorkState): WorkState {
  const open = todos?.filter(({ status }) => status !== "done").slice(0, 5);
  const check = last_check && { ...last_check, error: last_check.error && clip(last_check.error, 150) };
  const pasted = pasted_failure && { ...pasted_failure, error: clip(pasted_failure.error, 150) };
  return { todos: some(open ?? []), last_check: check, pasted_failure: pasted, branch, commits: commits?.slice(-1) };
}

function planIn(steps: readonly LogStep[]): WorkState["plan"] {
  const plan = messagesOf(steps).findLast(({ via, mark }) => via === "plan" && mark !== "rewound");
  if (!plan) return undefined;
  const headings = plan.text.replace(/^```.*?^```/gms, "").match(/(?<=^#{1,6} ).+/gm) ?? [];
  const outline = headings.length > 3 ? headings.join("; ") : titleOf(plan.text);
  return { line: plan.line, text: clip(outline, MAX.planChars), approved: plan.outcome && plan.outcome === "ok" };
}

function some<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}
