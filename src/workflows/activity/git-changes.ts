// Reads what has changed in a repository. It runs none of the repository's programs, and writes nothing.
import fs from "node:fs/promises";
import path from "node:path";
import type { Context } from "../../core/context.js";
import { errorCode } from "../../text/errors.js";
import { gitList, tryGit } from "../delegate/git.js";

const MAX_COUNTED_BYTES = 2 ** 20;
const MAX_COUNTED_FILES = 2000;
const NUMSTAT = ["--numstat", "-z", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"];

export interface ChangedFile {
  path: string;
  /** Lines. Absent for a binary or a large file. */
  added?: number | undefined;
  removed?: number | undefined;
  untracked?: true | undefined;
}

/** The first line that git prints, or undefined when it fails or prints nothing. */
export async function gitLine(folder: string, args: readonly string[], context: Context): Promise<string | undefined> {
  const { exitCode, stdout } = await tryGit(folder, args, offline(context));
  return (exitCode === 0 && stdout.split("\n", 1)[0]) || undefined;
}

/** From a commit to the files as they are. An untracked file counts if it has changed since `sinceMs`. */
export async function changesInWorkTree(
  root: string,
  base: string,
  sinceMs: number,
  context: Context,
): Promise<ChangedFile[]> {
  const safe = await withoutFilters(root, offline(context));
  const [rows, others] = await Promise.all([
    gitList(root, ["diff-index", ...NUMSTAT, base, "--"], safe),
    gitList(root, ["ls-files", "-z", "--others", "--exclude-standard"], safe),
  ]);
  const files = rows.flatMap(changedFileOf);
  for (const [at, name] of others.entries())
    files.push(...(await untrackedFile(root, name, sinceMs, at < MAX_COUNTED_FILES)));
  return files;
}

export async function changesBetween(
  root: string,
  base: string,
  tip: string,
  context: Context,
): Promise<ChangedFile[]> {
  return (await gitList(root, ["diff-tree", "-r", ...NUMSTAT, base, tip, "--"], offline(context))).flatMap(
    changedFileOf,
  );
}

function changedFileOf(row: string): ChangedFile[] {
  const [, added, removed, name] = /^(\d+|-)\t(\d+|-)\t(.*)$/s.exec(row) ?? [];
  if (!name) return [];
  return [added === "-" ? { path: name } : { path: name, added: Number(added), removed: Number(removed) }];
}

async function untrackedFile(root: string, name: string, sinceMs: number, count: boolean): Promise<ChangedFile[]> {
  const file = { path: name, untracked: true as const };
  try {
    const stats = await fs.lstat(path.join(root, name));
    if (stats.ctimeMs < sinceMs) return [];
    if (!count || !stats.isFile() || stats.size > MAX_COUNTED_BYTES) return [file];
    const content = await fs.readFile(path.join(root, name), "latin1");
    if (content.includes("\0")) return [file];
    return [{ ...file, added: content === "" ? 0 : content.replace(/\n$/, "").split("\n").length, removed: 0 }];
  } catch (error) {
    // It went meanwhile, or may not be read.
    if (errorCode(error)) return [file];
    throw error;
  }
}

/** A partial clone would fetch what it lacks, with a program that its config names. */
function offline(context: Context): Context {
  return { ...context, env: { ...context.env, GIT_ALLOW_PROTOCOL: "none", GIT_OPTIONAL_LOCKS: "0" } };
}

/** git passes a changed file through its filter before it compares it, so each filter is turned off. */
async function withoutFilters(root: string, context: Context): Promise<Context> {
  const keys = await gitList(root, ["config", "-z", "--list", "--name-only"], context);
  const filters = new Set(keys.filter((key) => key.startsWith("filter.")).map((key) => key.replace(/\.[^.]*$/, "")));
  const settings = [...filters].flatMap((filter) => ["clean", "process", "required"].map((key) => `${filter}.${key}`));
  const env: Record<string, string> = { GIT_CONFIG_COUNT: `${settings.length}` };
  for (const [at, key] of settings.entries()) [env[`GIT_CONFIG_KEY_${at}`], env[`GIT_CONFIG_VALUE_${at}`]] = [key, ""];
  return { ...context, env: { ...context.env, ...env } };
}
