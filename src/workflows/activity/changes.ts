// What has changed where an agent works, and the commands to see it, undo it or merge it.

import { existsSync } from "node:fs";
import { diffSince } from "../../checkpoints/diff.js";
import { listCheckpoints } from "../../checkpoints/list.js";
import type { Checkpoint } from "../../checkpoints/records.js";
import type { Context } from "../../core/context.js";
import type { StartedAgent, Worktree } from "../../store/started-agents.js";
import { shellQuote } from "../../text/format.js";
import { isWithin } from "../../text/is-within.js";
import { type ChangedFile, changesBetween, changesInWorkTree, gitLine } from "./git-changes.js";

const MAX_FILES = 200;
/** `start_agent` saves the project this shortly before or after it notes the start. */
const START_MS = 120_000;
/** git and the file system keep coarser times than a log. */
const CLOCK_MARGIN_MS = 1000;

export interface Changes {
  /** The project or worktree. Whoever else worked in it is counted too. */
  root: string | undefined;
  branch: string | undefined;
  /** What the files are compared with. */
  base: { kind: "checkpoint" | "commit"; id: string };
  added: number;
  removed: number;
  file_count: number;
  /** How many of the files are binary or too large for their lines to be counted. */
  uncounted: number | undefined;
  /** The first 200. */
  files: ChangedFile[];
  /** In a worktree, how many files a merge would leave behind. */
  uncommitted?: number | undefined;
  /** Another agent of this review worked in the same folder. */
  shared?: true | undefined;
}

export interface ChangeReview {
  changes: Changes | undefined;
  /** The agent's first checkpoint of the period. */
  checkpoint: Pick<Checkpoint, "id" | "time"> | undefined;
  commands: { diff?: string | undefined; undo?: string | undefined; merge?: string | undefined };
}

export interface AgentWork {
  cwd: string | undefined;
  session: string | undefined;
  started: StartedAgent | undefined;
  /** The checkpoints that its approvals name. */
  checkpointIds: string[];
  /** When its work in the period began. */
  fromMs: number;
  firstEditMs: number | undefined;
  /** It ran a command or edited a file, as far as is known. */
  mayHaveWritten: boolean;
  committed: boolean;
}

export const NO_CHANGES: ChangeReview = { changes: undefined, checkpoint: undefined, commands: {} };

/** Gives a function that reviews one agent's work after another. */
export async function changeReviewer(
  sinceMs: number,
  context: Context,
): Promise<(work: AgentWork) => Promise<ChangeReview>> {
  const checkpoints = await listCheckpoints({ sinceMs }, context);
  return async (work) => {
    const worktree = work.started?.worktree;
    if (!work.mayHaveWritten && !worktree) return NO_CHANGES;
    const own = checkpoints.filter((each) => isOwn(each, work));
    const first = own.findLast(({ root }) => root !== undefined) ?? own.at(-1);
    const isThere = first && (first.root === undefined || existsSync(first.root));
    const saved = isThere ? await sinceCheckpoint(first, context) : undefined;
    // An edit that needed no approval may be older than the first checkpoint.
    const holdsAll = first?.root && Date.parse(first.time) <= (work.firstEditMs ?? Number.POSITIVE_INFINITY);
    const byGit = worktree
      ? await inWorktree(worktree, context)
      : saved && holdsAll
        ? undefined
        : await sinceCommit(work, context);
    return {
      changes: (byGit ?? saved)?.changes,
      checkpoint: first && { id: first.id, time: first.time },
      commands: { ...saved?.commands, ...byGit?.commands },
    };
  };
}

type CountedChanges = Pick<ChangeReview, "changes" | "commands">;

function isOwn({ id, session, agent, root, time }: Checkpoint, work: AgentWork): boolean {
  if (work.checkpointIds.includes(id)) return true;
  if (session) return session === work.session;
  const { started } = work;
  return (
    started !== undefined &&
    agent === started.agent &&
    root !== undefined &&
    isWithin(started.cwd, root) &&
    Math.abs(Date.parse(time) - Date.parse(started.time)) < START_MS
  );
}

async function sinceCheckpoint({ id, root }: Checkpoint, context: Context): Promise<CountedChanges> {
  const diff = await diffSince({ id, maxPatchBytes: 0 }, context);
  const files = diff.files.map(({ path, added, removed }) => ({ path, added, removed }));
  return {
    changes: totalled(files, root, root && (await branchOf(root, context)), { kind: "checkpoint", id }),
    commands: files.length > 0 ? { diff: `watchmate diff ${id}`, undo: `watchmate undo ${id}` } : {},
  };
}

async function sinceCommit(
  { cwd, fromMs, committed }: AgentWork,
  context: Context,
): Promise<CountedChanges | undefined> {
  const root = cwd && (await gitLine(cwd, ["rev-parse", "--show-toplevel"], context));
  if (!root) return undefined;
  const before = committed ? [`--before=${new Date(fromMs - CLOCK_MARGIN_MS).toISOString()}`] : [];
  const commit =
    (await gitLine(root, ["rev-list", "-1", "--first-parent", ...before, "HEAD", "--"], context)) ??
    (await gitLine(root, ["hash-object", "-t", "tree", "--no-filters", "/dev/null"], context));
  if (!commit) return undefined;
  const files = await changesInWorkTree(root, commit, fromMs - CLOCK_MARGIN_MS, context);
  const id = commit.slice(0, 12);
  return {
    changes: totalled(files, root, await branchOf(root, context), { kind: "commit", id }),
    commands: diffCommand(files, root, id),
  };
}

async function inWorktree(worktree: Worktree, context: Context): Promise<CountedChanges | undefined> {
  const { path: root, source, ready_at } = worktree;
  const isThere = existsSync(`${root}/.git`);
  const branch = isThere ? await branchOf(root, context) : worktree.branch;
  const tip = branch && (await gitLine(source, ["rev-parse", "--verify", "-q", `refs/heads/${branch}`], context));
  const id = worktree.base.slice(0, 12);
  const readyMs = Date.parse(ready_at);
  const files = isThere
    ? await changesInWorkTree(root, worktree.base, readyMs, context)
    : tip && (await changesBetween(source, worktree.base, tip, context));
  if (!files) return undefined;
  const uncommitted = isThere ? (await changesInWorkTree(root, "HEAD", readyMs, context)).length : 0;
  const isUnmerged = tip && (await gitLine(source, ["rev-list", "-1", tip, "--not", "HEAD", worktree.base], context));
  return {
    changes: { ...totalled(files, root, branch, { kind: "commit", id }), uncommitted: uncommitted || undefined },
    commands: {
      ...(isThere ? diffCommand(files, root, id) : diffCommand(files, source, `${id} ${shellQuote(worktree.branch)}`)),
      merge: branch && isUnmerged ? `git -C ${shellQuote(source)} merge ${shellQuote(branch)}` : undefined,
    },
  };
}

/** `git diff` shows no untracked file. */
function diffCommand(files: readonly ChangedFile[], root: string, revisions: string): ChangeReview["commands"] {
  return files.some(({ untracked }) => !untracked) ? { diff: `git -C ${shellQuote(root)} diff ${revisions}` } : {};
}

function branchOf(root: string, context: Context): Promise<string | undefined> {
  return gitLine(root, ["branch", "--show-current"], context);
}

function totalled(
  files: ChangedFile[],
  root: string | undefined,
  branch: string | undefined,
  base: Changes["base"],
): Changes {
  return {
    root,
    branch,
    base,
    added: files.reduce((total, { added = 0 }) => total + added, 0),
    removed: files.reduce((total, { removed = 0 }) => total + removed, 0),
    file_count: files.length,
    uncounted: files.filter(({ added }) => added === undefined).length || undefined,
    files: files.slice(0, MAX_FILES),
  };
}
