import path from "node:path";
import { kindOf, realPath } from "../../project/disk.js";
import type { Workplace } from "../../project/place.js";
import { worktreeAt } from "../../project/repository.js";
import { isSecret } from "../../project/secret-files.js";
import { baseOf } from "../../project/tree.js";
import { isWithin } from "../../text/is-within.js";
import {
  CONTROLS,
  DESTROYS,
  high,
  MACHINE,
  needsOwnRule,
  OUTSIDE,
  READS,
  type RiskFinding,
  ROUTINE,
  SECRETS,
  unknown,
} from "../finding.js";
import { isOpen } from "../shell/open-value.js";
import * as is from "./kinds.js";

/** What is done with a file. */
export type FileAccess =
  | "read"
  /** Reads all below it. */
  | "search"
  /** Reads all below it into another file. */
  | "copy"
  /** Hands it to a test, a build or a formatter, which may read or write it. */
  | "pass"
  /** A build puts what it makes there. */
  | "output"
  | "create"
  /** Changes its permissions. */
  | "mode"
  | "write"
  /** May put a whole folder there. */
  | "replace"
  /** As `replace`, but a folder that is there only gains files. */
  | "receive"
  /** Takes it away. */
  | "move"
  | "delete"
  /** Deletes all below it. */
  | "wipe";

const MAX_PATH_CHARS = 1024;
const OPEN_PATH = unknown("uses a file whose name is not known");
const isReading = (use: FileAccess): boolean => use === "read" || use === "search" || use === "copy";
const takesFolder = (use: FileAccess): boolean => ["replace", "receive", "move", "wipe"].includes(use);

/** A file is judged under the name that was given and under its real one. */
export function judgeFile(use: FileAccess, given: string, folder: string, place: Workplace): RiskFinding[] {
  if (given.length > MAX_PATH_CHARS) return [needsOwnRule(OPEN_PATH)];
  const joined = given.startsWith("/") ? given : `${folder}/${given}`;
  const [written, real] = [path.resolve("/", joined), realPath(joined)];
  if (is.isStream(written) && written === real) return [];
  const names = [...new Set([real, written])];
  const finding = byName(use, names, place) ?? (isOpen(joined) ? byOpenName(use) : byPlace(use, real, place));
  const subject = { kind: isReading(use) || use === "pass" ? "read" : "edit", name: real } as const;
  const loses = subject.kind === "edit" && !isOpen(joined) && losesContent(use, real, place);
  return [{ ...finding, subject, ...(loses && { overwrites: real }) }];
}

/** The part of a real path below the project's root, with a slash in front. Undefined outside the agent's own worktree. */
export function inProject(real: string, { roots: [own], worktrees }: Workplace): string | undefined {
  if (own === undefined || !isWithin(real, own) || isOpen(real)) return undefined;
  const inAnother = worktrees.some((other) => other.length > own.length && isWithin(real, other));
  return inAnother ? undefined : real.slice(own.length) || "/";
}

/** Under the temporary folder, and part of nobody's home or repository. */
export function isScratch(real: string, { home, worktrees }: Workplace): boolean {
  const base = baseOf(real);
  if (!is.isTemporary(real) || [home, ...worktrees].some((each) => isWithin(each, base) || isWithin(base, each)))
    return false;
  return !is.isTemporary(worktreeAt(base) ?? "");
}

/** What a build makes again is no loss. */
function losesContent(use: FileAccess, real: string, place: Workplace): boolean {
  if (use === "create" || use === "mode") return false;
  const isFolder = kindOf(real) === "folder";
  if (isFolder && (use === "receive" || use === "output" || use === "move")) return false;
  // An output with no ending is a program.
  if (use === "output" && !/\.(?!exe$|test$|wasm$|so$|a$)\w+$/.test(real)) return false;
  const replacesOutput = isFolder || use === "delete" || use === "wipe" || use === "output";
  return !(replacesOutput && is.isRebuilt(inProject(real, place) ?? ""));
}

function byName(use: FileAccess, names: readonly string[], place: Workplace): RiskFinding | undefined {
  if (names.some(isSecret)) return use === "create" ? unknown("makes a file for credentials") : SECRETS;
  if (isReading(use)) return undefined;
  const controls =
    names.some((name) => is.isControl(name) || (takesFolder(use) && is.holdsControl(name))) ||
    place.ownPaths.some((own) => names.some((name) => isWithin(name.toLowerCase(), own.toLowerCase())));
  if (!controls) return undefined;
  if (use === "delete" && names.every((name) => name.endsWith(".lock"))) return unknown("deletes a lock file");
  return use === "pass" || use === "create" ? needsOwnRule(unknown("may change what runs later")) : CONTROLS;
}

function byOpenName(use: FileAccess): RiskFinding {
  if (use === "pass") return { ...OPEN_PATH, code: "open-value" };
  return use === "wipe" ? high("deletes a folder whose name is not known") : OPEN_PATH;
}

function byPlace(use: FileAccess, real: string, place: Workplace): RiskFinding {
  const inner = inProject(real, place);
  const scratch = inner === undefined && isScratch(real, place);
  const isOwn = inner !== undefined || scratch;
  if (isReading(use)) return reading(use, real, isOwn, place);
  if (use === "pass") return isOwn ? READS : OUTSIDE;
  if (is.isSystem(real)) return needsOwnRule(MACHINE);
  if (use === "delete" || use === "wipe") return deletion(use, real, inner, scratch);
  if (use === "move" && !isOwn) return high("moves files outside the project");
  const inHome = isWithin(real, place.home) ? real.slice(place.home.length) : "";
  const isSetting =
    /^\/(?:\.|Library\/(?!Caches|Logs|Developer))/.test(inHome) && !/\/(?:worktrees|\.cache)\//.test(real);
  if (isSetting && use !== "create") return CONTROLS;
  if (is.isDatabase(real) && use !== "create" && !scratch) return DESTROYS;
  if (
    use === "output" &&
    inner !== undefined &&
    !is.isBuildOutput(inner) &&
    (is.isSource(inner) || /^\/src\/?$/.test(inner))
  )
    return unknown("puts its output over source files", "overwrites-source");
  return isOwn ? ROUTINE : OUTSIDE;
}

function reading(use: FileAccess, real: string, isOwn: boolean, { home }: Workplace): RiskFinding {
  const base = baseOf(real);
  const wide = isWithin(home, base) || /^\/(?:etc|proc|root|home|Users)$|\/\.(?:config|local)$/.test(base);
  if (wide && (use !== "read" || real.includes("**")) && (base === real || /\/\*+(?:\/|$)/.test(real)))
    return needsOwnRule(high("reads folders that hold credentials"));
  if (/^\/dev\/(?:tcp|udp)\//.test(real)) return high("opens a network connection");
  if (use === "read" && real.endsWith("**")) return OPEN_PATH;
  if (isOwn) return READS;
  const someHome = isWithin(real, home) ? home : /^\/(?:(?:home|Users)\/[^/]+|root)(?=\/)/.exec(real)?.[0];
  if (someHome && !is.isToolchain(real.slice(someHome.length)))
    return unknown("reads in a home folder, outside the project");
  return use === "copy" ? OUTSIDE : READS;
}

function deletion(use: FileAccess, real: string, inner: string | undefined, scratch: boolean): RiskFinding {
  if (scratch) return unknown("deletes temporary files", "deletes-output");
  if (inner === undefined) return high("deletes files outside the project");
  if (is.isBuildOutput(inner)) return unknown("deletes build output", "deletes-output");
  if (is.isDatabase(real)) return DESTROYS;
  return use === "wipe" || inner.includes("*") ? high("deletes a folder or many files") : unknown("deletes a file");
}
