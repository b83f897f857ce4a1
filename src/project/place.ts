import fs from "node:fs";
import path from "node:path";
import type { Context } from "../core/context.js";
import { errorCode } from "../text/errors.js";

/** Where an action would happen. It holds all that the policy may know of the file system. */
export interface Workplace {
  cwd: string;
  home: string;
  /** The real paths of the project and its worktrees, the one that holds `cwd` first. Empty outside a project. */
  roots: readonly string[];
  /** The git branch that is checked out there. */
  branch?: string | undefined;
  /** watchmate's own config and state. */
  ownPaths: readonly string[];
  /** An absolute path with its links followed, as far as it exists. */
  realPath(file: string): string;
  /** The names in a folder. Empty when there is no such folder. */
  namesIn(folder: string): readonly string[];
  kindOf(file: string): "file" | "folder" | undefined;
}

export type Surroundings = Pick<Context, "home" | "configFile"> & Partial<Pick<Context, "stateDir">>;

const UNKNOWN_FOLDER = "/unknown/folder";
const MAX_LINKS = 40;

/** The folder need not exist. Where it is not known, nothing counts as inside the project. */
export function placeOf(cwd: string | undefined, { home, configFile, stateDir }: Surroundings): Workplace {
  const known = cwd !== undefined && path.isAbsolute(cwd);
  const [folder, realHome] = [known ? realPath(cwd) : UNKNOWN_FOLDER, realPath(home)];
  const roots = known ? rootsOf(folder, realHome).filter((root) => isProject(root, realHome)) : [];
  return {
    cwd: folder,
    home: realHome,
    roots,
    branch: roots[0] && branchOf(roots[0]),
    ownPaths: [configFile, stateDir ?? path.join(home, ".local", "state", "watchmate")].map((own) => realPath(own)),
    realPath,
    namesIn,
    kindOf,
  };
}

/** A home folder, or one above it, is not a project, even if it is kept in git. */
function isProject(folder: string, home: string): boolean {
  return !`${home}/`.startsWith(`${folder}/`) && !/^\/(?:(?:home|Users)(?:\/[^/]+)?|root)?$/.test(folder);
}

function rootsOf(folder: string, home: string): string[] {
  for (let root = folder; isProject(root, home); root = path.dirname(root)) {
    if (fs.existsSync(path.join(root, ".git"))) return [...new Set([root, ...workTreesOf(root)])];
  }
  return [folder];
}

/** An agent can write these pointers, so a worktree counts only if it and the repository point at each other. */
function workTreesOf(root: string): string[] {
  const ownFolder = pointerIn(path.join(root, ".git"));
  const common = ownFolder ? path.dirname(path.dirname(ownFolder)) : path.join(root, ".git");
  const linked = namesIn(path.join(common, "worktrees")).flatMap((name) => {
    const entry = path.join(common, "worktrees", name);
    const link = pointerIn(path.join(entry, "gitdir"));
    return link && pointerIn(link) === entry ? [path.dirname(link)] : [];
  });
  if (ownFolder && !linked.includes(root)) return [];
  return path.basename(common) === ".git" ? [path.dirname(common), ...linked] : linked;
}

function branchOf(root: string): string | undefined {
  const folder = pointerIn(path.join(root, ".git")) ?? path.join(root, ".git");
  return /^ref: refs\/heads\/(.+)/.exec(lineIn(path.join(folder, "HEAD")) ?? "")?.[1];
}

function pointerIn(file: string): string | undefined {
  const line = lineIn(file);
  return line && realPath(path.resolve(path.dirname(file), line.replace(/^gitdir: /, "")));
}

function lineIn(file: string): string | undefined {
  return unlessUnreadable(() => {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size < 8192 ? fs.readFileSync(file, "utf8").trim() : undefined;
  });
}

/** It goes name by name, as the kernel does: `..` after a link leaves the link's target, and a write follows a dangling link. */
function realPath(file: string): string {
  const pending = file.split("/").reverse();
  let real = "/";
  let links = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    const next = path.join(real, name);
    // The links under these folders lead somewhere else for each process.
    const followed = links < MAX_LINKS && next.length < 1024 && !/^\/(?:dev|proc)\//.test(next);
    const target = followed ? linkTarget(next) : undefined;
    if (target === undefined) real = next;
    else {
      links++;
      if (path.isAbsolute(target)) real = "/";
      pending.push(...target.split("/").reverse());
    }
  }
  return real;
}

function linkTarget(file: string): string | undefined {
  return unlessUnreadable(() =>
    fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ? fs.readlinkSync(file) : undefined,
  );
}

function kindOf(file: string): "file" | "folder" | undefined {
  const stats = unlessUnreadable(() => fs.statSync(file, { throwIfNoEntry: false }));
  return stats?.isDirectory() ? "folder" : stats?.isFile() ? "file" : undefined;
}

function namesIn(folder: string): string[] {
  return unlessUnreadable(() => fs.readdirSync(folder)) ?? [];
}

/** A path that this user cannot look into is judged by its spelling. */
function unlessUnreadable<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (errorCode(error)) return undefined;
    throw error;
  }
}
