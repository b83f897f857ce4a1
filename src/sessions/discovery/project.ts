import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { readSideFile } from "../../agents/kit/side-file.js";
import { unlessMissing } from "../../system/files.js";
import { sha256 } from "../../text/format.js";
import type { Session } from "../model.js";

/** The git repository that a folder is in, with all its work trees and their subfolders; outside git, the folder alone. */
export interface Project {
  /** The work tree that the folder itself is in. */
  root: string;
  /** Every session of the project ran in or below one of these. */
  folders: string[];
  holds: (session: Pick<Session, "cwd" | "cwdHash">) => boolean;
}

export async function projectAt(folder: string, home: string): Promise<Project> {
  const real = (await unlessMissing(fs.realpath(folder))) ?? folder;
  const tree = workTreeOf(real, home);
  const trees = tree ? [tree, ...(await otherWorkTrees(tree))] : [];
  const folders = [...new Set([folder, real, ...trees])];
  const hashes = folders.map((each) => sha256(each));
  return {
    root: tree ?? real,
    folders,
    holds: ({ cwd, cwdHash = "" }) =>
      cwd ? folders.includes(cwd) || trees.some((each) => cwd.startsWith(each + path.sep)) : hashes.includes(cwdHash),
  };
}

/** A home folder that is kept in git is not one project. */
function workTreeOf(folder: string, home: string): string | undefined {
  if (folder === home || folder === path.dirname(folder)) return undefined;
  return existsSync(path.join(folder, ".git")) ? folder : workTreeOf(path.dirname(folder), home);
}

/** A linked tree's `.git` is a file that names its folder in the repository, where `gitdir` points back at it. */
async function otherWorkTrees(tree: string): Promise<string[]> {
  const pointer = (folder: string, name: string): string[] => {
    const target = readSideFile(path.join(folder, name))
      .replace(/^gitdir:/, "")
      .trim();
    return target ? [path.resolve(folder, target)] : [];
  };
  const [own = path.join(tree, ".git")] = pointer(tree, ".git");
  const [repository = own] = pointer(own, "commondir");
  const linked = path.join(repository, "worktrees");
  const names = (await unlessMissing(fs.readdir(linked))) ?? [];
  const dotGits = [repository, ...names.flatMap((name) => pointer(path.join(linked, name), "gitdir"))];
  return dotGits.filter((each) => path.basename(each) === ".git").map((each) => path.dirname(each));
}
