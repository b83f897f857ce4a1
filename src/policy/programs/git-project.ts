// What a git command would do to the files that it does not name.

import { kindOf } from "../../project/disk.js";
import { type FileState, ignoredPaths, listedFiles, pathsInTheWayOf } from "../../project/git-queries.js";
import { worktreeAt } from "../../project/repository.js";
import { holdsSecret } from "../../project/secret-files.js";
import { wordSet } from "../../text/word-set.js";
import { reachesSecret } from "../files/search.js";
import { unknown } from "../finding.js";
import { isOpen } from "../shell/open-value.js";
import type { Options } from "./options.js";
import { type ProgramEffect, searches } from "./program.js";

/** These put the files of another commit into the worktree. */
const BRINGS_FILES = wordSet("checkout switch merge rebase cherry-pick reset pull");

export function effectsOnProject(verb: string, options: Options): ProgramEffect[] {
  const { operands, has, values } = options;
  const [first = "", second] = operands;
  if (verb === "add" && !has("-n --dry-run")) {
    const all = has("-A -u --all --update --pathspec-from-file") ? [":/"] : [];
    const states: FileState[] = has("-u --update") ? ["modified"] : ["modified", "others"];
    return listsSecret("adds", states, operands.length > 0 ? operands : all);
  }
  if (verb === "commit") return listsSecret("commits", ["modified"], has("-a --all") ? [":/"] : operands);
  if (verb === "grep" && !has("-l -L -c -q --name-only --count --quiet --files-with-matches")) {
    const paths = operands.slice(has("-e -f") ? 0 : 1);
    if (has("--no-index --no-exclude-standard"))
      return searches(paths.length > 0 ? paths : ["."], { hidden: true, ignored: true });
    return listsSecret("searches", has("--untracked") ? ["cached", "others"] : ["cached"], paths, true);
  }
  if (verb === "diff" && has("--no-index")) return searches(operands, { hidden: true, ignored: true });
  if (verb === "stash" && /^(?:pop|apply|branch)$/.test(first)) {
    const entry = (first === "branch" ? operands[2] : second) ?? "0";
    const index = Number(/^(?:stash@\{)?(\d{1,4})\}?$/.exec(entry)?.[1] ?? 0);
    return [{ takesStash: index }, bringsIn([`stash@{${index}}`, `stash@{${index}}^3`])];
  }
  if ((verb === "clean" && has("-x -X")) || (verb === "stash" && has("-a --all")))
    return [{ alsoOverwrites: (folder, place) => ignoredPaths(folder, place) ?? [] }];
  if (!BRINGS_FILES.has(verb) || (verb === "reset" && !has("--hard --merge --keep"))) return [];
  const refs = [
    ...operands.slice(0, 4),
    ...values("--onto"),
    ...(verb === "pull" ? ["@{upstream}", `${first}/${second}`] : []),
  ];
  return [bringsIn(refs.map((ref) => (ref === "-" ? "@{-1}" : ref)))];
}

function bringsIn(refs: readonly string[]): ProgramEffect {
  return { alsoOverwrites: (folder, place) => refs.flatMap((ref) => pathsInTheWayOf(ref, folder, place)) };
}

/** With `orAll`, no path, or a word that may be a commit, stands for the whole folder. */
function listsSecret(verb: string, states: FileState[], paths: readonly string[], orAll = false): ProgramEffect[] {
  if ((paths.length === 0 && !orAll) || paths.some(isOpen)) return [];
  return [
    {
      inFolder(folder, place) {
        const specs = orAll ? paths.filter((path) => /[*:]/.test(path) || kindOf(`${folder}/${path}`)) : paths;
        // A file that is named is judged by its name, and git need not be asked.
        if (specs.length > 0 && specs.every((path) => kindOf(`${folder}/${path}`) === "file")) return [];
        const files = listedFiles(folder, states, specs, place);
        if (!files) return worktreeAt(folder) ? [unknown(`${verb} files that git does not list`)] : [];
        const secret = files.find((file) => holdsSecret(file) && kindOf(file));
        return secret ? [reachesSecret(verb, secret, place)] : [];
      },
    },
  ];
}
