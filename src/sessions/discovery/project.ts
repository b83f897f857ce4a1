import { existsSync } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { unlessMissing } from "../../system/files.js";
import { sha256 } from "../../text/format.js";
import type { Session } from "../model.js";

/** The git work tree that a folder is in, with its subfolders; outside git, the folder alone. */
export interface Project {
  root: string;
  holds: (session: Pick<Session, "cwd" | "cwdHash">) => boolean;
  /** Whether a folder under Claude Code's `projects` can belong to it. Slugs collide, so `holds` still decides. */
  mayOwnSlug: (slug: string) => boolean;
}

/** Claude Code 2.1.224 shortens longer slugs. */
const MAX_SLUG_CHARS = 200;

export async function projectAt(folder: string, home: string): Promise<Project> {
  const real = (await unlessMissing(fs.realpath(folder))) ?? folder;
  const tree = workTreeOf(real, home);
  const folders = [folder, real, tree ?? real];
  const hashes = folders.map((each) => sha256(each));
  const slugs = folders.map((each) => each.replace(/[^A-Za-z0-9]/g, "-").slice(0, MAX_SLUG_CHARS));
  return {
    root: tree ?? real,
    holds: ({ cwd, cwdHash = "" }) =>
      cwd ? folders.includes(cwd) || (tree !== undefined && cwd.startsWith(tree + path.sep)) : hashes.includes(cwdHash),
    mayOwnSlug: (slug) => slugs.some((own) => slug.startsWith(own)),
  };
}

/** A home folder that is kept in git is not one project. */
function workTreeOf(folder: string, home: string): string | undefined {
  if (folder === home || folder === path.dirname(folder)) return undefined;
  return existsSync(path.join(folder, ".git")) ? folder : workTreeOf(path.dirname(folder), home);
}
