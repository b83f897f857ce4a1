import fs from "node:fs/promises";
import path from "node:path";
import type { Context } from "../../core/context.js";
import { isBuildOutput } from "../../policy/files/kinds.js";
import type { Worktree } from "../../store/started-agents.js";
import { unlessMissing } from "../../system/files.js";
import { git, gitList, submodulesOf, tryGit } from "./git.js";

/** What would be lost with a worktree, as paths in it. Its branch is kept, so the commits on that are safe. */
export async function unsavedWork(worktree: Worktree, context: Context): Promise<string[]> {
  const { path: folder, source, ready_at } = worktree;
  if (!(await unlessMissing(fs.lstat(folder)))) return [];
  const loose = await git(folder, ["rev-list", "-n1", "HEAD", "--not", "--branches", "--tags", "--remotes"], context);
  return [
    ...(loose ? ["commits on no branch"] : []),
    ...(await unsavedIn(folder, source, Date.parse(ready_at), context)),
  ];
}

async function unsavedIn(folder: string, source: string, readyMs: number, context: Context): Promise<string[]> {
  const options = ["-z", "--no-renames", "--untracked-files=normal", "--ignored=matching", "--ignore-submodules=dirty"];
  const status = await gitList(folder, ["--no-optional-locks", "status", "--porcelain", ...options], context);
  const flagged = await gitList(folder, ["ls-files", "-z", "-v"], context);
  // git does not look at a file that is marked as unchanged or as skipped.
  const hidden = flagged.filter((line) => /^[a-zS] /.test(line)).map((line) => `?? ${line.slice(2)}`);
  const unsaved: string[] = [];
  for (const line of [...status, ...hidden]) {
    const [state, name] = [line.slice(0, 2), line.slice(3)];
    if (state === "!!" && isBuildOutput(`/${name.replace(/\/$/, "")}`)) continue;
    const mayBePrepared = state === "!!" || state === "??" || state === " M";
    if (!mayBePrepared || (await changedSince(path.join(folder, name), readyMs))) unsaved.push(name);
  }
  for (const module of await submodulesOf(folder, context)) {
    const [inner, original] = [path.join(folder, module), path.join(source, module)];
    if (!(await unlessMissing(fs.lstat(path.join(inner, ".git"))))) {
      if ((await unlessMissing(fs.readdir(inner)))?.length) unsaved.push(`${module}/`);
      continue;
    }
    if (await hasOwnCommits(inner, original, context)) unsaved.push(`commits in ${module}`);
    unsaved.push(...(await unsavedIn(inner, original, readyMs, context)).map((name) => `${module}/${name}`));
  }
  return unsaved;
}

/** A submodule's repository goes with the worktree, so each of its commits must be on a remote or in the source's copy. */
async function hasOwnCommits(module: string, original: string, context: Context): Promise<boolean> {
  const commits = await git(module, ["rev-list", "--all", "--not", "--remotes"], context);
  if (!commits) return false;
  return (
    (await tryGit(original, ["rev-list", "--no-walk", "--quiet", ...commits.trim().split("\n", 1000)], context))
      .exitCode !== 0
  );
}

async function changedSince(file: string, sinceMs: number): Promise<boolean> {
  const stats = await unlessMissing(fs.lstat(file.replace(/\/$/, "")));
  if (!stats?.isDirectory()) return stats !== undefined && stats.ctimeMs >= sinceMs;
  if (stats.ctimeMs >= sinceMs) return true;
  for (const name of await fs.readdir(file)) if (await changedSince(path.join(file, name), sinceMs)) return true;
  return false;
}
