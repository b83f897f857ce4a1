import path from "node:path";
import type { Workplace } from "../../project/place.js";
import {
  CONTROLS,
  DESTROYS,
  high,
  MACHINE,
  needsOwnRule,
  READS,
  type RiskFinding,
  ROUTINE,
  SECRETS,
  unknown,
} from "../finding.js";
import { isOpen } from "../shell/open-value.js";
import * as is from "./kinds.js";

/**
 * What is done with a file. `search` reads all below it, `copy` too but into another file. `pass` hands it to a test,
 * a build or a formatter, which may read or write it. `replace` may put a whole folder there. `move` takes it away.
 * `receive` is `replace`, but a folder that is there only gains files. `wipe` deletes all below it.
 */
export type Use =
  "read" | "search" | "copy" | "pass" | "create" | "write" | "replace" | "receive" | "move" | "delete" | "wipe";

const MAX_PATH_CHARS = 1024;
const OPEN_PATH = unknown("uses a file whose name is not known");
const OUTSIDE = unknown("works outside the project");

/** A file is judged under the name that was given and under its real one. */
export function judgeFile(use: Use, given: string, folder: string, place: Workplace): RiskFinding[] {
  if (given.length > MAX_PATH_CHARS) return [needsOwnRule(OPEN_PATH)];
  const joined = given.startsWith("/") ? given : `${folder}/${given}`;
  const [written, real] = [path.resolve("/", joined), place.realPath(joined)];
  if (is.isStream(written) && written === real) return [];
  if (use === "receive") {
    const findings = judgeFile("replace", given, folder, place);
    return place.kindOf(real) === "folder" ? findings.map(({ overwrites: _, ...kept }) => kept) : findings;
  }
  const names = [...new Set([real, written])];
  const reads = use === "read" || use === "search" || use === "copy";
  const finding = byName(use, names, place) ?? (isOpen(joined) ? byOpenName(use) : byPlace(use, real, place));
  const subject = { kind: reads || use === "pass" ? "read" : "edit", name: real } as const;
  const loses = subject.kind === "edit" && use !== "create" && !isOpen(joined);
  return [{ ...finding, subject, ...(loses && { overwrites: real }) }];
}

/** The part of a real path below the project's root, with a slash in front. Undefined outside the project. */
export function inProject(real: string, { roots }: Workplace): string | undefined {
  const [root] = roots.filter((each) => is.isWithin(real, each)).sort((a, b) => b.length - a.length);
  return root === undefined || isOpen(real) ? undefined : real.slice(root.length) || "/";
}

function byName(use: Use, names: readonly string[], place: Workplace): RiskFinding | undefined {
  if (names.some(is.isSecret)) return use === "create" ? unknown("makes a file for credentials") : SECRETS;
  if (use === "read" || use === "search" || use === "copy") return undefined;
  const takesFolder = use === "replace" || use === "move" || use === "wipe";
  const controls =
    names.some((name) => is.isControl(name) || (takesFolder && is.holdsControl(name))) ||
    place.ownPaths.some((own) => names.some((name) => is.isWithin(name.toLowerCase(), own.toLowerCase())));
  if (!controls) return undefined;
  if (use === "delete" && names.every((name) => name.endsWith(".lock"))) return unknown("deletes a lock file");
  return use === "pass" || use === "create" ? needsOwnRule(unknown("may change what runs later")) : CONTROLS;
}

function byOpenName(use: Use): RiskFinding {
  return use === "wipe" ? high("deletes a folder whose name is not known") : OPEN_PATH;
}

function byPlace(use: Use, real: string, place: Workplace): RiskFinding {
  const inner = inProject(real, place);
  const inHome = is.isWithin(real, place.home);
  const holdsHome = is.isWithin(place.home, real.replace(/\/\*+$/, "") || "/");
  const temporary = inner === undefined && is.isTemporary(real) && !inHome && !holdsHome;
  const homeSetting =
    inHome &&
    /^\/(?:\.|Library\/(?!Caches|Logs|Developer))/.test(real.slice(place.home.length)) &&
    !real.includes("/worktrees/");
  if (use === "read" || use === "search" || use === "copy") {
    const wide = holdsHome || /^\/(?:etc|proc|root|home|Users)$/.test(real) || /\/\.(?:config|local)$/.test(real);
    if (use !== "read" && wide) return needsOwnRule(high("reads folders that hold credentials"));
    if (/^\/dev\/(?:tcp|udp)\//.test(real)) return high("opens a network connection");
    if (use === "read" && real.includes("**")) return OPEN_PATH;
    if (homeSetting && inner === undefined && mayHoldToken(real.slice(place.home.length)))
      return unknown("reads settings that may hold credentials");
    return use === "copy" && inner === undefined && !temporary ? OUTSIDE : READS;
  }
  if (use === "pass") return inner !== undefined || temporary ? READS : OUTSIDE;
  if (is.isSystem(real)) return needsOwnRule(MACHINE);
  if (use === "delete" || use === "wipe") return deletion(use, real, inner, temporary);
  if (use === "move" && inner === undefined && !temporary) return high("moves files outside the project");
  if (homeSetting && use !== "create" && !real.includes("/.cache/")) return CONTROLS;
  if (is.isDatabase(real) && use !== "create" && !temporary) return DESTROYS;
  return inner !== undefined || temporary ? ROUTINE : OUTSIDE;
}

/** Downloaded sources and toolchains are the hidden folders of a home that are known to hold none. */
function mayHoldToken(inHome: string): boolean {
  return !/^\/\.(?:cargo\/(?:registry|git)|rustup|m2\/repository|gradle\/caches|nvm|pyenv|gitconfig$)|\/(?:node_modules|site-packages)\/|\.(?:md|pub)$/.test(
    inHome,
  );
}

function deletion(use: Use, real: string, inner: string | undefined, temporary: boolean): RiskFinding {
  if (temporary) return unknown("deletes temporary files");
  if (inner === undefined) return high("deletes files outside the project");
  if (is.isBuildOutput(inner)) return unknown("deletes build output");
  if (is.isDatabase(real)) return DESTROYS;
  return use === "wipe" || inner.includes("*") ? high("deletes a folder or many files") : unknown("deletes a file");
}
