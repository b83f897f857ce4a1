import { errorCode } from "../text/errors.js";
import { type BytePath, foldersAbove, toBytePath, toText } from "./byte-path.js";
import { git, nulSeparated } from "./git.js";
import type { CheckpointStore } from "./store.js";

/** A folder outside git seldom has a .gitignore, and these can be installed again. */
const INSTALLED_FOLDERS = ["node_modules/", ".venv/", "__pycache__/"];

/** The repository's config is the agent's to write, so it may neither run a program nor reach a server. */
const SETTINGS = ["core.fsmonitor=", "protocol.allow=never", "core.precomposeUnicode=false"];

/** What git ignores under a folder. A tracked file is never ignored. This only reads the user's repository. */
export async function ignoredUnder(
  folder: BytePath,
  isRepository: boolean,
  store: CheckpointStore,
): Promise<Set<BytePath>> {
  const cwd = toText(folder);
  // A program cannot be started in a folder whose name is not text, so all of that folder is saved.
  if (toBytePath(cwd) !== folder) return new Set();
  const list = async (gitDir: string, userConfig: boolean, patterns: string[] = []): Promise<Set<BytePath>> => {
    const options = ["-z", "--others", "--ignored", "--exclude-standard", "--directory"];
    const args = ["--work-tree=.", "ls-files", ...options, ...patterns.map((pattern) => `--exclude=${pattern}`)];
    const names = nulSeparated(await git(args, { gitDir, cwd, settings: SETTINGS, userConfig }, store));
    const ignored = new Set(names.map((name) => `${folder}/${name.replace(/\/$/, "")}`));
    // git also lists a folder that merely holds nothing but ignored files.
    for (const file of [...ignored]) for (const above of foldersAbove(file)) ignored.delete(above);
    return ignored;
  };
  if (!isRepository) return list(store.gitDir, false, INSTALLED_FOLDERS);
  try {
    return await list(`${cwd}/.git`, true);
  } catch (error) {
    // A damaged repository is when a checkpoint is needed most. Its .gitignore files still apply.
    if (errorCode(error) === "git_failed") return list(store.gitDir, false);
    throw error;
  }
}
