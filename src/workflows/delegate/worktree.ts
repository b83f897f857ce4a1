import path from "node:path";
import type { Context } from "../../core/context.js";
import { WatchmateError } from "../../text/errors.js";
import { redactedLine } from "../../text/redact.js";

const CHECKOUT_MS = 40_000;
/** A hook or a file monitor would run the project's code with no approval. */
const NO_HOOKS = ["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"];

/** Makes a new branch from the folder's HEAD, in `REPOSITORY.worktrees/BRANCH` beside the repository. Gives the same folder in it. */
export async function addWorktree(folder: string, branch: string, context: Context): Promise<string> {
  const git = async (next: string, ...args: string[]): Promise<string> => {
    const result = await context.run("git", ["-C", folder, ...NO_HOOKS, ...args], { timeoutMs: CHECKOUT_MS });
    if (result.exitCode === 0) return result.stdout;
    const said = result.missing ? "git is not installed" : redactedLine(result.stderr, 300) || "git did not finish";
    throw new WatchmateError("worktree", `No worktree was made: ${said}.`, next);
  };
  const found = await git(
    "Give a cwd inside a git repository.",
    "rev-parse",
    "--path-format=absolute",
    "--git-common-dir",
    "--show-prefix",
  );
  const [common = "", prefix = ""] = found.split("\n");
  const repository = path.basename(common) === ".git" ? path.dirname(common) : common;
  const target = path.join(`${repository}.worktrees`, branch.replaceAll("/", "-"));
  await git(
    "Give a branch name that is not in use, in a repository that has a commit.",
    "worktree",
    "add",
    "--quiet",
    "-b",
    branch,
    "--",
    target,
  );
  return path.resolve(target, prefix);
}
