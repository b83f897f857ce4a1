// What only git itself can tell. Each answer is undefined when git gives none.
import path from "node:path";
import { foldersUpFrom, kindOf, nearestFile } from "./disk.js";
import type { Workplace } from "./place.js";
import { worktreeAt } from "./repository.js";

const TIMEOUT_MS = 3000;
const MAX_OUTPUT_BYTES = 32_000_000;
/** The files that say what an install fetches and runs, at any depth. */
const MANIFESTS =
  "package.json .npmrc .yarnrc.yml .pnpmfile.cjs pnpm-workspace.yaml pyproject.toml setup.py uv.toml Pipfile Cargo.toml go.mod Gemfile composer.json";

/** Which of the files that git does not ignore are wanted. */
export type FileState = "cached" | "modified" | "others";

export function listedFiles(
  folder: string,
  states: readonly FileState[],
  pathspecs: readonly string[],
  place: Workplace,
): string[] | undefined {
  const flags = states.map((state) => `--${state}`);
  const names = git(folder, ["ls-files", "-z", ...flags, "--exclude-standard", "--", ...pathspecs], place);
  return names?.map((name) => path.resolve(folder, name));
}

/** The ignored files below a folder. A folder that is ignored as a whole stands for all in it. */
export function ignoredPaths(folder: string, place: Workplace): string[] | undefined {
  const names = git(folder, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"], place);
  return names?.map((name) => path.resolve(folder, name));
}

/** What stands where a commit has a file and the index has none. git overwrites it in silence if it is ignored. */
export function pathsInTheWayOf(ref: string, folder: string, place: Workplace): string[] {
  const root = worktreeAt(folder);
  if (!root) return [];
  const added = (commit: string): string[] | undefined =>
    git(
      root,
      ["diff-index", "-z", "--cached", "--name-only", "--diff-filter=D", "--end-of-options", commit, "--"],
      place,
    );
  return (added(ref) ?? added(`origin/${ref}`) ?? []).flatMap((name) => {
    const file = path.join(root, name);
    const present = foldersUpFrom(file).find(kindOf);
    return present && (present === file || kindOf(present) === "file") ? present : [];
  });
}

/** Whether one of these lockfiles holds for the folder, and it and every manifest are as they were committed. */
export function isLockedAsCommitted(folder: string, lockfiles: readonly string[], place: Workplace): boolean {
  const [root, lockfile] = [worktreeAt(folder), nearestFile(folder, lockfiles)];
  if (!root || !lockfile || !listedFiles(root, ["cached"], [lockfile], place)?.length) return false;
  const manifests = MANIFESTS.split(" ").map((name) => `:(glob)**/${name}`);
  return git(root, ["status", "-z", "--untracked-files=all", "--", lockfile, ...manifests], place)?.length === 0;
}

function git(folder: string, args: readonly string[], place: Workplace): string[] | undefined {
  return place.once(["git", folder, ...args].join("\0"), () => {
    if (kindOf(folder) !== "folder" || !worktreeAt(folder) || args.some((arg) => arg.includes("\0"))) return undefined;
    // Most judgements start no process, and need not wait for this module to load.
    const { spawnSync } = process.getBuiltinModule("node:child_process");
    const { PATH, XDG_CONFIG_HOME } = process.env;
    const { status, stdout } = spawnSync("git", ["--no-optional-locks", "-c", "core.fsmonitor=false", ...args], {
      cwd: folder,
      env: { PATH, XDG_CONFIG_HOME, HOME: place.home, GIT_NO_LAZY_FETCH: "1" },
      encoding: "utf8",
      stdio: ["ignore", "pipe", "ignore"],
      timeout: TIMEOUT_MS,
      maxBuffer: MAX_OUTPUT_BYTES,
    });
    return status === 0 ? stdout.split("\0").filter(Boolean) : undefined;
  });
}
