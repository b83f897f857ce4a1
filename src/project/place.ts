import path from "node:path";
import type { Context } from "../core/context.js";
import { isWithin } from "../text/is-within.js";
import { realPath } from "./disk.js";
import { branchOf, worktreeAt, worktreesOf } from "./repository.js";

/** Where an action would happen. */
export interface Workplace {
  cwd: string;
  home: string;
  /** The real path of the agent's own worktree, or outside git of its folder. Empty where that is no project. */
  roots: readonly [] | readonly [string];
  /** All worktrees of the same repository, the agent's own first. */
  worktrees: readonly string[];
  /** The git branch that is checked out there. */
  branch?: string | undefined;
  /** watchmate's own config and state. */
  ownPaths: readonly string[];
  /** The fact with this key. It is read once, and again after the caller has waited for anything. */
  once<T>(key: string, read: () => T): T;
}

export type OwnerFolders = Pick<Context, "home" | "configFile"> & Partial<Pick<Context, "stateDir">>;

/** It stands for a folder that is not known. */
export const UNKNOWN_FOLDER = "/unknown/folder";

/** The folder need not exist. Where it is not known, nothing counts as inside the project. */
export function placeOf(cwd: string | undefined, { home, configFile, stateDir }: OwnerFolders): Workplace {
  const known = cwd !== undefined && path.isAbsolute(cwd);
  const [folder, realHome] = [known ? realPath(cwd) : UNKNOWN_FOLDER, realPath(home)];
  const root = known ? [worktreeAt(folder), folder].find((each) => each && isProject(each, realHome)) : undefined;
  const facts = new Map<string, unknown>();
  return {
    cwd: folder,
    home: realHome,
    roots: root ? [root] : [],
    worktrees: root ? worktreesOf(root).filter((each) => isProject(each, realHome)) : [],
    branch: root && branchOf(root),
    ownPaths: [configFile, stateDir ?? path.join(home, ".local", "state", "watchmate")].map((own) => realPath(own)),
    once<T>(key: string, read: () => T): T {
      if (facts.size === 0) queueMicrotask(() => facts.clear());
      if (!facts.has(key)) facts.set(key, read());
      return facts.get(key) as T;
    },
  };
}

/** A home folder, or one above it, is not a project, even if it is kept in git. */
function isProject(folder: string, home: string): boolean {
  return !isWithin(home, folder) && !/^\/(?:(?:home|Users)(?:\/[^/]+)?|root)?$/.test(folder);
}
