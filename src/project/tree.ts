import path from "node:path";
import picomatch from "picomatch";
import { wordSet } from "../text/word-set.js";
import { entriesIn, kindOf, namesIn, realPath } from "./disk.js";

export const MAX_TREE_ENTRIES = 30_000;
/** These hold other people's code and git's objects. They are large, and none of the owner's secrets or work is there. */
const SKIPPED = wordSet(".git node_modules .venv venv site-packages __pycache__ .tox Pods");

export interface TreeEntry {
  /** As it was reached, which may be through a link. */
  path: string;
  real: string;
  isFolder: boolean;
}

/** All below a folder, or undefined when that is too much. */
export function entriesBelow(top: string, { hidden = true, followsLinks = false } = {}): TreeEntry[] | undefined {
  const found: TreeEntry[] = [];
  const entered = new Set([top]);
  const pending = [{ path: top, real: top }];
  for (let folder = pending.pop(); folder; folder = pending.pop()) {
    for (const entry of entriesIn(folder.real)) {
      const { name } = entry;
      const isLink = entry.isSymbolicLink();
      if (SKIPPED.has(name) || (!hidden && name.startsWith(".")) || (isLink && !followsLinks)) continue;
      const real = isLink ? realPath(`${folder.real}/${name}`) : `${folder.real}/${name}`;
      const isFolder = isLink ? kindOf(real) === "folder" : entry.isDirectory();
      const each = { path: `${folder.path}/${name}`, real, isFolder };
      if (found.push(each) > MAX_TREE_ENTRIES) return undefined;
      if (isFolder && !entered.has(real)) pending.push(each);
      if (isFolder) entered.add(real);
    }
  }
  return found;
}

export const isPattern = (name: string): boolean => /[*?[]/.test(name);

/** Whether a name's pattern is simple enough to be matched in no time. */
export function isTameGlob(pattern: string): boolean {
  return pattern.length < 200 && pattern.split("*").length <= 4 && !/[(){}|\\!+@]/.test(pattern);
}

/** The folder in which a pattern starts. */
export function baseOf(pattern: string): string {
  const names = pattern.split("/");
  const first = names.findIndex(isPattern);
  return first < 0 ? pattern : names.slice(0, first).join("/") || "/";
}

/** The paths that an absolute pattern stands for now. Undefined when there are too many to tell. */
export function pathsMatching(pattern: string): string[] | undefined {
  let heads = ["/"];
  let dot = false;
  for (const segment of pattern
    .replace(/\/\*\*$/, "/**/*")
    .split("/")
    .filter(Boolean)) {
    if (isPattern(segment) && !isTameGlob(segment)) return undefined;
    const fits = isPattern(segment) ? picomatch(segment, { dot }) : undefined;
    const next: string[] = [];
    for (const head of heads) {
      const names = segment === "**" ? foldersBelow(head) : fits ? namesIn(head).filter((n) => fits(n)) : [segment];
      if (!names || next.push(...names.map((name) => path.resolve(head, name))) > MAX_TREE_ENTRIES) return undefined;
    }
    // `**` stands for what `find` lists, and that includes hidden files.
    dot ||= segment === "**";
    heads = next;
  }
  return heads.filter(kindOf);
}

function foldersBelow(top: string): string[] | undefined {
  const entries = entriesBelow(top);
  return entries && [top, ...entries.flatMap(({ path: folder, isFolder }) => (isFolder ? folder : []))];
}
