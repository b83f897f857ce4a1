// What a search comes across below the folder that it is given.

import path from "node:path";
import picomatch from "picomatch";
import { kindOf } from "../../project/disk.js";
import { listedFiles } from "../../project/git-queries.js";
import { UNKNOWN_FOLDER, type Workplace } from "../../project/place.js";
import { holdsSecret } from "../../project/secret-files.js";
import { entriesBelow, pathsMatching, type TreeEntry } from "../../project/tree.js";
import { isWithin } from "../../text/is-within.js";
import { needsOwnRule, type RiskFinding, unknown } from "../finding.js";
import { inProject, judgeFile } from "./judge.js";
import { isSource, isToolchain } from "./kinds.js";

/** Which files a search opens. */
export interface SearchReach {
  hidden: boolean;
  /** Those that git ignores. */
  ignored: boolean;
  followsLinks?: boolean;
  /** Globs. Where there are any, it opens only the files that fit one. */
  include?: readonly string[];
  exclude?: readonly string[];
  excludeFolders?: readonly string[];
}

const TOO_MANY = unknown("searches more files than can be checked for credentials");

export function reachesSecret(verb: string, file: string, place: Workplace): RiskFinding {
  const name = inProject(file, place)?.slice(1) ?? file;
  const finding = needsOwnRule(unknown(`${verb} ${name.slice(-80)}, which may hold credentials`, "secrets"));
  return { ...finding, subject: { kind: "read", name: file } };
}

/** `top` is a real path, or a pattern with `**` for the files that another program lists. */
export function judgeSearch(top: string, reach: SearchReach | undefined, place: Workplace): RiskFinding[] {
  if (top.includes("**")) {
    const files = isSource(top) ? [] : place.once(`matching ${top}`, () => pathsMatching(top));
    const secret = files?.find(holdsSecret);
    return secret ? [reachesSecret("reads", secret, place)] : files ? [] : [TOO_MANY];
  }
  if (!reach || (reach.include?.length && reach.include.every(isSourceGlob))) return [];
  if (isWithin(top, UNKNOWN_FOLDER)) return reach.ignored ? [unknown("searches a folder that is not known")] : [];
  if (kindOf(top) !== "folder" || (isWithin(top, place.home) && isToolchain(top.slice(place.home.length)))) return [];
  return place.once(`search ${top} ${JSON.stringify(reach)}`, () => searchFolder(top, reach, place));
}

function searchFolder(top: string, reach: SearchReach, place: Workplace): RiskFinding[] {
  const unignored = (): string[] | undefined =>
    reach.ignored ? undefined : listedFiles(top, ["cached", "others"], [], place);
  const entries: TreeEntry[] | undefined =
    entriesBelow(top, reach) ??
    (reach.followsLinks ? undefined : unignored())?.map((file) => ({ path: file, real: file, isFolder: false }));
  if (!entries) return [TOO_MANY];
  const opens = (file: string): boolean => isOpened(file.slice(top.length + 1), reach);
  const isListed = (file: string): boolean => unignored()?.some((each) => isWithin(file, each)) ?? true;
  const secret = entries.find(
    ({ path: file, real, isFolder }) => !isFolder && holdsSecret(real) && opens(file) && isListed(file),
  );
  if (secret) return [reachesSecret("searches", secret.real, place)];
  const away = entries.find(
    ({ path: file, real, isFolder }) => !isFolder && !isWithin(real, top) && opens(file) && isPrivate(real),
  );
  return away ? judgeFile("read", away.real, top, place) : [];

  function isPrivate(real: string): boolean {
    return judgeFile("read", real, top, place).some(({ grade }) => grade !== "read");
  }
}

function isOpened(file: string, { hidden, include = [], exclude = [], excludeFolders = [] }: SearchReach): boolean {
  const folders = file.split("/").slice(0, -1);
  if (!hidden && /(?:^|\/)\./.test(file)) return false;
  if (
    exclude.some((glob) => fits(glob, file)) ||
    excludeFolders.some((glob) => folders.some((name) => fits(glob, name)))
  )
    return false;
  return include.length === 0 || include.some((glob) => fits(glob.toLowerCase(), file.toLowerCase()) ?? true);
}

/** Undefined for a glob that could take long to match. */
function fits(glob: string, file: string): boolean | undefined {
  if (!glob || glob.length > 200 || glob.split(/\*+/).length > 4 || /[()|]|\{.*\{/.test(glob)) return undefined;
  const options = { dot: true, nonegate: true };
  if (!glob.includes("/")) return picomatch.isMatch(path.basename(file), glob, options);
  return picomatch.isMatch(file, [glob, `**/${glob}`], options);
}

/** Such as `*.ts` or `*.{js,jsx}`. */
function isSourceGlob(glob: string): boolean {
  const endings = /\.\{([\w,]+)\}$/.exec(glob)?.[1]?.split(",");
  return endings ? endings.every((ending) => isSource(`.${ending}`)) : isSource(glob);
}
