import { existsSync } from "node:fs";
import path from "node:path";
import type { Context } from "../../core/context.js";
import { clip } from "../../text/format.js";
import { activeFiles } from "../context/active-files.js";
import { joinSentences, sentencesOf } from "../context/sentences.js";
import { projectAt } from "../discovery/project.js";
import { type CallStep, messagesOf, type Session, type Step } from "../model.js";
import { sourceOf } from "../sources.js";
import { type CommandRun, checksIn, failuresIn } from "./commands.js";
import { branchIn, type Commit, commitsIn, lastCleanMs, pullRequestIn } from "./git.js";
import { type PastedFailure, pastedFailureIn } from "./pasted-failure.js";
import { type TodoItem, todosIn } from "./todos.js";

const MAX = { commits: 5, checks: 3, failures: 4, files: 100, planChars: 400 };
const PLAN_FILE = /(?:^|\/)plans?\/[^/]+\.md$|(?:^|\/)[^/]*\b(?:plan|todo)\b[^/]*\.md$/i;

/** Where the work stands, read from the tool calls and their results. What the log does not tell is absent. */
export interface WorkState {
  todos?: TodoItem[] | undefined;
  /** The latest plan that was put up for approval: its start, or its headings. */
  plan?: { line: number; text: string } | undefined;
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

/** `steps` are in order of time. What failed before both the last commit and `fromMs` belongs to other work. */
export async function workState(
  steps: readonly Step[],
  session: Session,
  fromMs: number,
  context: Context,
): Promise<WorkState> {
  const calls = steps.filter((step): step is CallStep => step.role === "tool");
  const { cwd } = session;
  const edited = (some: readonly Step[]): string[] =>
    activeFiles(some, cwd).flatMap((file) => (file.action === "edited" ? [file.path] : []));
  const cleanMs = lastCleanMs(calls);
  const [lastCheck, ...otherChecks] = checksIn(calls);
  const checkedMs = calls.findLast(({ line }) => line === lastCheck?.line)?.timeMs ?? cleanMs;
  const folders = cwd?.startsWith("/") ? [...new Set([cwd, (await projectAt(cwd, context.home)).root])] : [];
  const names = (await sourceOf(session.agent))?.instructionFiles ?? [];
  const instructions = [
    ...folders.flatMap((folder) => names.map((name) => path.join(folder, name))).filter((file) => existsSync(file)),
    ...activeFiles(calls, cwd).flatMap((file) => (names.includes(path.basename(file.path)) ? [file.path] : [])),
  ];
  const inProject = (file: string): boolean =>
    folders.length === 0 || folders.some((folder) => file.startsWith(`${folder}/`));
  return {
    todos: some(todosIn(calls)),
    plan: planIn(steps),
    plan_files: some(
      edited(calls)
        .filter((file) => PLAN_FILE.test(file))
        .slice(0, 3),
    ),
    last_check: lastCheck,
    pasted_failure: pastedFailureIn(steps, Math.max(cleanMs, checkedMs)),
    other_checks: some(otherChecks.slice(0, MAX.checks)),
    failed: some(failuresIn(calls.filter(({ timeMs }) => timeMs >= Math.min(fromMs, cleanMs))).slice(0, MAX.failures)),
    branch: branchIn(steps),
    commits: some(commitsIn(calls).slice(-MAX.commits)),
    pull_request: pullRequestIn(calls),
    uncommitted: some(
      edited(calls.filter(({ timeMs }) => timeMs > cleanMs))
        .filter(inProject)
        .slice(0, MAX.files),
    ),
    instruction_files: some([...new Set(instructions)].slice(0, 5)),
  };
}

/** What is left of it when room is short. */
export function briefState({ todos, last_check, pasted_failure, branch, commits }: WorkState): WorkState {
  const open = todos?.filter(({ status }) => status !== "done").slice(0, 5);
  const check = last_check && { ...last_check, error: last_check.error && clip(last_check.error, 150) };
  const pasted = pasted_failure && { ...pasted_failure, error: clip(pasted_failure.error, 150) };
  return { todos: some(open ?? []), last_check: check, pasted_failure: pasted, branch, commits: commits?.slice(-1) };
}

function planIn(steps: readonly Step[]): WorkState["plan"] {
  const plan = messagesOf(steps).findLast(({ via, mark }) => via === "plan" && mark !== "rewound");
  const sentences = sentencesOf(plan?.text ?? "");
  const headings = sentences.filter(({ form }) => form === "heading");
  const outline =
    headings.length > 3 ? headings.map(({ text }) => text).join("; ") : joinSentences(sentences.slice(0, 1));
  return plan && { line: plan.line, text: clip(outline, MAX.planChars) };
}

function some<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}
