// What git's own files say of a repository. Nothing here starts a process.
import fs from "node:fs";
import path from "node:path";
import { foldersUpFrom, kindOf, namesIn, realPathFrom, textOf } from "./disk.js";

/** The top of the worktree that holds a path. */
export function worktreeAt(file: string): string | undefined {
  return foldersUpFrom(file).find((folder) => fs.existsSync(path.join(folder, ".git")));
}

/** An agent can write these pointers, so a worktree counts only if it and the repository point at each other. */
export function worktreesOf(root: string): string[] {
  const common = commonFolderOf(root);
  const linked = namesIn(path.join(common, "worktrees")).flatMap((name) => {
    const entry = path.join(common, "worktrees", name);
    const link = pointerIn(path.join(entry, "gitdir"));
    return link && pointerIn(link) === entry ? [path.dirname(link)] : [];
  });
  if (common !== gitFolderOf(root) && !linked.includes(root)) return [root];
  return [...new Set([root, ...(path.basename(common) === ".git" ? [path.dirname(common)] : []), ...linked])];
}

export function branchOf(root: string): string | undefined {
  return /^ref: refs\/heads\/(.+)/.exec(textOf(path.join(gitFolderOf(root), "HEAD")) ?? "")?.[1];
}

/** The branch that a clone of the remote starts on. */
export function defaultBranchOf(root: string): string | undefined {
  const head = textOf(path.join(commonFolderOf(root), "refs/remotes/origin/HEAD"));
  return /^ref: refs\/remotes\/origin\/(.+)/.exec(head ?? "")?.[1];
}

/** For each entry of the stash, the newest first, whether it may have been made in another worktree. */
export function foreignStashes(root: string): boolean[] {
  const lines =
    textOf(path.join(commonFolderOf(root), "logs/refs/stash"))
      ?.trim()
      .split("\n") ?? [];
  const shared = lines.length > 0 && worktreesOf(root).length > 1;
  const own = branchOf(root);
  // An entry names only its branch, and a branch is checked out in one worktree at a time.
  return lines.reverse().map((line) => shared && (!own || /\t(?:WIP on|On) ([^:]+):/.exec(line)?.[1] !== own));
}

/** Whether git would run a hook of the repository's own in its everyday commands. */
export function hasHooks(root: string): boolean {
  const common = commonFolderOf(root);
  if (/^\s*hookspath\s*=/im.test(textOf(path.join(common, "config")) ?? "")) return true;
  return namesIn(path.join(common, "hooks")).some((name) => {
    if (!/^(?:[a-z-]*commit[a-z-]*|post-checkout|post-index-change|reference-transaction)$/.test(name)) return false;
    return !/^git lfs [\w-]+ "\$@"$/m.test(textOf(path.join(common, "hooks", name)) ?? "");
  });
}

function gitFolderOf(root: string): string {
  const entry = path.join(root, ".git");
  return (kindOf(entry) === "file" && pointerIn(entry)) || entry;
}

/** The folder that all worktrees share. */
function commonFolderOf(root: string): string {
  const own = gitFolderOf(root);
  return path.basename(path.dirname(own)) === "worktrees" && own !== path.join(root, ".git")
    ? path.dirname(path.dirname(own))
    : own;
}

function pointerIn(file: string): string | undefined {
  const line = textOf(file)?.trim();
  return line && line.length < 8192 ? realPathFrom(path.dirname(file), line.replace(/^gitdir: /, "")) : undefined;
}
