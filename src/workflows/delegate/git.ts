import type { Context } from "../../core/context.js";
import type { ProcessResult } from "../../system/process.js";
import { WatchmateError } from "../../text/errors.js";
import { redactedLine } from "../../text/redact.js";

const TIMEOUT_MS = 120_000;
/** A hook or a file monitor would run the project's code with no approval. */
const NO_HOOKS = ["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"];
/** A caller that git itself started has these, and they would lead to another repository. */
const NO_LOCATION = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_COMMON_DIR: undefined,
};

export function tryGit(folder: string, args: readonly string[], context: Context): Promise<ProcessResult> {
  const options = { timeoutMs: TIMEOUT_MS, env: { ...context.env, ...NO_LOCATION }, killTree: true };
  return context.run("git", ["-C", folder, ...NO_HOOKS, ...args], options);
}

/** git's output. A failure has the code `git`, and git's own words as its message. */
export async function git(folder: string, args: readonly string[], context: Context): Promise<string> {
  const result = await tryGit(folder, args, context);
  if (result.exitCode === 0) return result.stdout;
  const said = result.missing ? "git is not installed" : redactedLine(result.stderr, 300) || "git did not finish";
  throw new WatchmateError("git", `${said.replace(/\.$/, "")}.`, "");
}

/** The items of a command that was given `-z`. */
export async function gitList(folder: string, args: readonly string[], context: Context): Promise<string[]> {
  return (await git(folder, args, context)).split("\0").slice(0, -1);
}

/** The folder that all worktrees of a repository share. Undefined outside git. */
export async function commonFolderOf(folder: string, context: Context): Promise<string | undefined> {
  const { exitCode, stdout } = await tryGit(
    folder,
    ["rev-parse", "--path-format=absolute", "--git-common-dir"],
    context,
  );
  return exitCode === 0 ? stdout.replace(/\n$/, "") : undefined;
}

/** The paths of the submodules that a checkout records. */
export async function submodulesOf(folder: string, context: Context): Promise<string[]> {
  const entries = await gitList(folder, ["ls-files", "-z", "--stage"], context);
  return entries.flatMap((entry) => /^160000 [^\t]*\t(.*)$/s.exec(entry)?.[1] ?? []);
}
