import fs from "node:fs/promises";
import path from "node:path";
import { type Context, withSignal } from "../../core/context.js";
import type { Worktree } from "../../store/started-agents.js";
import { unlessMissing } from "../../system/files.js";
import { errorCode, errorMessage, WatchmateError } from "../../text/errors.js";
import { fillWorktree } from "./fill-worktree.js";
import { commonFolderOf, git, tryGit } from "./git.js";

export interface NewWorktree {
  worktree: Worktree;
  /** The folder in it that stands for the one given. */
  cwd: string;
  notes: string[];
}

/** Makes a new branch from the folder's HEAD, in a worktree that is ready for work. If that fails, nothing is left. */
export async function addWorktree(folder: string, branch: string, context: Context): Promise<NewWorktree> {
  const step = (next: string, ...args: string[]): Promise<string> =>
    git(folder, args, context).catch((error: unknown) => {
      throw errorCode(error) === "git" ? notMade(errorMessage(error), next) : error;
    });
  const found = await step("Give a cwd in a git repository that has a commit.", "rev-parse", "--show-toplevel", "HEAD");
  const [source = "", base = ""] = found.split("\n");
  const target = worktreePath((await commonFolderOf(folder, context)) ?? source, branch);
  const draft = { path: await makeFolder(target), branch, base, source };
  let hasBranch = false;
  try {
    await step("Give a branch name that is not in use.", "branch", "--", branch, base);
    hasBranch = true;
    await step("Mend that, and start it again.", "worktree", "add", "--quiet", "--", draft.path, branch);
    const notes = await fillWorktree(source, draft.path, context);
    const cwd = path.join(draft.path, path.relative(source, folder));
    if ((await unlessMissing(fs.realpath(cwd))) !== cwd) {
      throw notMade(`${folder} is not committed, so a worktree would lack it.`, "Commit it, or give another cwd.");
    }
    // This is compared with the times of files, so it is the real clock.
    return { worktree: { ...draft, ready_at: new Date(Date.now() + 1).toISOString() }, cwd, notes };
  } catch (error) {
    if (hasBranch) await removeWorktree(draft, withSignal(context, new AbortController().signal));
    else await removeFolder(draft.path);
    throw error;
  }
}

/** Removes a worktree whatever it holds, and its branch if that has no commit of its own. It says whether the branch is kept. */
export async function removeWorktree(
  { path: folder, branch, base, source }: Omit<Worktree, "ready_at">,
  context: Context,
): Promise<{ keptBranch: boolean }> {
  const repository = (await commonFolderOf(source, context)) ?? (await commonFolderOf(folder, context)) ?? source;
  if (await unlessMissing(fs.lstat(path.join(folder, ".git")))) {
    await git(repository, ["worktree", "remove", "--force", "--", folder], context);
  } else await tryGit(repository, ["worktree", "remove", "--force", "--", folder], context);
  await removeFolder(folder);
  const tip = await tryGit(repository, ["rev-parse", "--verify", "--quiet", `refs/heads/${branch}`], context);
  if (tip.stdout.trim() !== base) return { keptBranch: tip.exitCode === 0 };
  return { keptBranch: (await tryGit(repository, ["branch", "-D", "--", branch], context)).exitCode !== 0 };
}

/** `REPOSITORY.worktrees/BRANCH`, beside the repository. A submodule's goes beside its superproject, under both names. */
function worktreePath(commonFolder: string, branch: string): string {
  const [, repository = commonFolder, module] =
    /^(.*?)\/\.(?:git|bare)(?:\/(.+))?$/.exec(commonFolder) ?? /^(.*)\/\.[^/]+$/.exec(commonFolder) ?? [];
  const name = branch.replaceAll("/", "-");
  return path.join(`${repository}.worktrees`, module ? `${path.basename(module)}-${name}` : name);
}

/** Claims the folder, so that what is in it later is known to be this call's. Gives its real path. */
async function makeFolder(folder: string): Promise<string> {
  if (!(await fs.mkdir(folder, { recursive: true }))) throw notMade(`${folder} exists.`, "Give another branch name.");
  return fs.realpath(folder);
}

/** Removes the folder and the one above it, each only if it is empty. */
async function removeFolder(folder: string): Promise<void> {
  for (const each of [folder, path.dirname(folder)]) {
    await fs.rmdir(each).catch((error: unknown) => {
      if (!["ENOENT", "ENOTEMPTY", "EEXIST"].includes(errorCode(error) ?? "")) throw error;
    });
  }
}

function notMade(why: string, next: string): WatchmateError {
  return new WatchmateError("worktree", `No worktree was made: ${why}`, next);
}
