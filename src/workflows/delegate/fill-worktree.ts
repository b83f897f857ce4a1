// What a checkout lacks before anyone can work in it.
import fs from "node:fs/promises";
import path from "node:path";
import type { Context } from "../../core/context.js";
import { unlessMissing } from "../../system/files.js";
import { findProgram } from "../../system/programs.js";
import { WatchmateError } from "../../text/errors.js";
import { clip, oneLine } from "../../text/format.js";
import { redact } from "../../text/redact.js";
import { gitList, submodulesOf, tryGit } from "./git.js";

const PREPARE_MS = 600_000;
const PROGRESS_MS = 5000;
const INCLUDE_FILE = ".worktreeinclude";

/** Gives a note for each thing that the worktree still lacks. */
export async function fillWorktree(source: string, target: string, context: Context): Promise<string[]> {
  const empty = await addSubmodules(source, target, context);
  const hasIncludes = await copyIncluded(source, target, context);
  await prepare(target, context);
  const has = async (folder: string): Promise<boolean> =>
    Boolean(await unlessMissing(fs.lstat(path.join(folder, ".env"))));
  const lacksEnv = !hasIncludes && (await has(source)) && !(await has(target));
  return [
    ...(empty.length > 0
      ? [`These submodules are empty: ${clip(empty.join(", "), 300)}. \`git submodule update --init\` fetches them.`]
      : []),
    ...(lacksEnv ? [`The worktree has no .env. To have it copied, name it in ${INCLUDE_FILE}.`] : []),
  ];
}

/** Each is cloned from the source's own copy: an agent can write .gitmodules, so no address in it is called. Gives those that stay empty. */
async function addSubmodules(source: string, target: string, context: Context): Promise<string[]> {
  const declared = await tryGit(target, ["config", "-z", "--file", ".gitmodules", "--get-regexp", "\\.path$"], context);
  const names = new Map(
    [...declared.stdout.matchAll(/submodule\.([^\n]*)\.path\n([^\0]*)\0/g)].map(([, name, at]) => [at, name]),
  );
  const empty: string[] = [];
  for (const module of names.size > 0 ? await submodulesOf(target, context) : []) {
    const [from, to] = [path.join(source, module), path.join(target, module)];
    const settings = [
      "protocol.allow=never",
      "protocol.file.allow=always",
      `submodule.${names.get(module)}.url=${from}`,
    ];
    const update = [
      ...settings.flatMap((each) => ["-c", each]),
      "submodule",
      "update",
      "--init",
      "--checkout",
      "--",
      module,
    ];
    if (
      !(await unlessMissing(fs.lstat(path.join(from, ".git")))) ||
      (await tryGit(target, update, context)).exitCode !== 0
    ) {
      empty.push(module);
      continue;
    }
    const origin = (await tryGit(from, ["config", "remote.origin.url"], context)).stdout.trim();
    if (origin) await tryGit(to, ["remote", "set-url", "--", "origin", origin], context);
    empty.push(...(await addSubmodules(from, to, context)).map((inner) => path.join(module, inner)));
  }
  return empty;
}

/** Copies the untracked files that the include file names, in the syntax of .gitignore. False when there is no such file. */
async function copyIncluded(source: string, target: string, context: Context): Promise<boolean> {
  if (!(await unlessMissing(fs.stat(path.join(source, INCLUDE_FILE))))?.isFile()) return false;
  for (const name of await gitList(
    source,
    ["ls-files", "-z", "--others", "--ignored", `--exclude-from=${INCLUDE_FILE}`],
    context,
  )) {
    const to = path.join(target, name);
    if (name.endsWith("/") || (await passesLink(to, target))) continue;
    await fs.cp(path.join(source, name), to, { force: false, verbatimSymlinks: true });
  }
  return true;
}

/** A committed link could lead a copy out of the worktree. */
async function passesLink(file: string, top: string): Promise<boolean> {
  if (file === top) return false;
  return (await unlessMissing(fs.lstat(file)))?.isSymbolicLink() || passesLink(path.dirname(file), top);
}

async function prepare(target: string, context: Context): Promise<void> {
  const [name, ...args] = context.config.delegate.prepare;
  if (name === undefined) return;
  const failure = (what: string): WatchmateError =>
    new WatchmateError(
      "prepare",
      `No worktree was made: ${name} ${what}`,
      `Mend that, or delegate.prepare in ${context.configFile}.`,
    );
  const program = name.includes("/") ? name.replace(/^~(?=\/)/, () => context.home) : findProgram(name, context.env);
  if (!program) throw failure("is not on the PATH.");
  const startedMs = performance.now();
  const report = (): void =>
    context.progress({
      done: (performance.now() - startedMs) / 1000,
      total: PREPARE_MS / 1000,
      message: "Preparing the worktree",
    });
  const timer = setInterval(report, PROGRESS_MS);
  const result = await context
    .run(program, args, { cwd: target, timeoutMs: PREPARE_MS, killTree: true })
    .finally(() => clearInterval(timer));
  if (result.exitCode === 0) return;
  if (result.missing) throw failure("was not found.");
  if (result.timedOut) throw failure(`did not finish in ${PREPARE_MS / 60_000} minutes.`);
  throw failure(`failed: ${JSON.stringify(oneLine(redact(result.stdout + result.stderr)).slice(-600))}`);
}
