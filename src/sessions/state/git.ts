import type { Context } from "../../core/context.js";
import { clip } from "../../text/format.js";
import type { LogStep } from "../model.js";
import { isoTime } from "../time.js";
import type { ProjectCall } from "./project-calls.js";

const COMMITTED = /^\[(.+?) (?:\(root-commit\) )?([\da-f]{7,40})\] (.*)$/gm;
const SWITCH = /^git (?:(?:checkout|switch)(?: -q)? -[bBcC]|switch|branch -[mM]) ([\w][\w./+-]*)(?: \S+)?$/;
const BRANCH_SHOWN =
  /^(?:Switched to (?:a new )?branch '(.+)'|Already on '(.+)'|On branch (\S+)|## ([\w./+-]+?)(?:\.\.\..*)?)$/gm;

export interface Commit {
  /** Absent where git was told to be quiet, and after a rebase. */
  hash: string | undefined;
  subject: string;
  line: number;
  time: string;
  /** A push succeeded after it. */
  pushed: boolean;
}

/** The branch by the latest sign of it. Some agents repeat the one that they started on, so only its change is a sign. */
export function branchIn(steps: readonly LogStep[], calls: readonly ProjectCall[]): string | undefined {
  let [branch, recorded, at] = ["", "", 0];
  for (const step of steps) {
    const call = step.role === "tool" ? calls[at++] : undefined;
    if (step.sidechain) continue;
    if (step.branch && step.branch !== recorded) [branch, recorded] = [step.branch, step.branch];
    branch = (call && branchAfter(call)) ?? branch;
  }
  // That is what git calls the branch when there is none.
  return branch && !branch.endsWith("HEAD") ? branch : undefined;
}

function branchAfter(call: ProjectCall): string | undefined {
  const { commands, status, output = "" } = call;
  const asked = status === "ok" ? commands.map((each) => SWITCH.exec(each)?.[1]).findLast(Boolean) : undefined;
  const shows = ["status", "checkout", "switch"].some((verb) => ran(call, verb));
  const shown = shows ? [...output.matchAll(BRANCH_SHOWN)].at(-1)?.slice(1).find(Boolean) : undefined;
  const committed = ran(call, "commit") ? [...output.matchAll(COMMITTED)].at(-1)?.[1] : undefined;
  return committed ?? asked ?? shown;
}

/** The commits that the session made and that one of its branches still has, oldest first. */
export function commitsIn(calls: readonly ProjectCall[]): Commit[] {
  const all: Commit[] = [];
  const byBranch = new Map<string, Commit[]>();
  let [branch, history]: [string, Commit[]] = ["", []];
  const enter = (name: string): void => {
    // The commits before the first sign of a branch were made on it.
    if (branch !== "") history = byBranch.get(name) ?? [];
    branch = name;
    byBranch.set(name, history);
  };
  for (const call of calls) {
    const made = commitsOf(call);
    if (call.status !== "ok" && made.length === 0) continue;
    all.push(...made);
    const shown = branchAfter(call);
    if (shown && !ran(call, "checkout") && !ran(call, "switch")) enter(shown);
    for (const [program, verb, ...words] of call.commands.map((each) => each.split(" "))) {
      if (program !== "git") continue;
      const name = words.find((word) => !word.startsWith("-")) ?? "";
      const switches = verb === "checkout" || verb === "switch";
      if (switches ? words.some((word) => /^-[bBcC]$/.test(word)) : verb === "branch" && words[0] === name)
        byBranch.set(name, [...history]);
      if (switches && (name === shown || byBranch.has(name))) enter(name);
      if (verb === "reset") history.length = Math.max(0, history.length - undoneBy(words, history));
      if (verb === "rebase" && !words.includes("--abort") && !/is up to date/.test(call.output ?? "")) rebase(history);
      if (verb === "push" && call.status === "ok" && !/rejected|fatal:|error:/.test(call.output ?? ""))
        for (const commit of history) commit.pushed = true;
      const commit = verb === "commit" ? made.shift() : undefined;
      const amended = commit && words.includes("--amend") ? history.pop() : undefined;
      if (commit) history.push(Object.assign(commit, { subject: commit.subject || (amended?.subject ?? "") }));
    }
    // A loop makes several commits with one command.
    history.push(...made);
  }
  const kept = new Set([history, ...byBranch.values()].flat());
  return all.filter((commit) => kept.has(commit));
}

/** How many of the last commits a reset takes off the branch. */
function undoneBy(words: readonly string[], history: readonly Commit[]): number {
  const [target, ...paths] = words.filter((word) => word === "--" || !/^-|>/.test(word));
  if (!target || paths.length > 0 || target === "HEAD") return 0;
  const back = /^(?:HEAD|@)(?:~(\d+)|([~^]+))$/.exec(target);
  if (back) return Number(back[1] ?? back[2]?.length);
  const at = history.findIndex(({ hash }) => hash && (hash.startsWith(target) || target.startsWith(hash)));
  if (at >= 0) return history.length - 1 - at;
  const movesBranch = words.some((word) => word === "--hard" || word === "--soft" || word === "--mixed");
  return movesBranch ? history.filter(({ pushed }) => !pushed || !target.includes("/")).length : 0;
}

/** A rebase gives each commit a new hash, which the log does not show, and folds in those that were made for that. */
function rebase(history: Commit[]): void {
  for (const commit of history.splice(0))
    if (!/^(?:fixup|squash)! /.test(commit.subject))
      history.push(Object.assign(commit, { hash: undefined, pushed: false }));
}

/** Leaves out the commits that no branch or tag of the repository leads to any more. Where it is not at hand, the log decides. */
export async function stillReachable(commits: Commit[], folder: string, context: Context): Promise<Commit[]> {
  const hashes = commits.flatMap(({ hash }) => hash ?? []);
  if (hashes.length === 0) return commits;
  const env = { PATH: context.env.PATH, GIT_ALLOW_PROTOCOL: "none" };
  const args = ["-C", folder, "rev-list", "--ignore-missing", ...hashes, "--not", "--all", "--"];
  const lost = (await context.run("git", args, { env, timeoutMs: 5000 })).stdout.split("\n");
  return commits.filter(({ hash }) => !hash || !lost.some((each) => each.startsWith(hash)));
}

/** When the work tree last had nothing left to commit, as far as the log shows. */
export function lastCleanMs(calls: readonly ProjectCall[]): number {
  const clean = (call: ProjectCall): boolean =>
    commitsOf(call).length > 0 || (ran(call, "status") && /^nothing to commit/m.test(call.output ?? ""));
  return calls.findLast(clean)?.timeMs ?? Number.NEGATIVE_INFINITY;
}

export function pullRequestIn(calls: readonly ProjectCall[]): string | undefined {
  const made = calls.filter(({ commands }) => commands.some((each) => /\b(?:gh pr|glab mr) create\b/.test(each)));
  return made
    .map(({ output = "" }) => /https:\/\/\S+\/(?:pull|merge_requests)\/\d+/.exec(output)?.[0])
    .findLast(Boolean);
}

function commitsOf(call: ProjectCall): Commit[] {
  if (!ran(call, "commit")) return [];
  const { output = "", command = "", line, timeMs } = call;
  const told = [...output.matchAll(COMMITTED)].map(([, , hash, subject = ""]) => ({
    hash,
    subject: clip(subject, 100),
    line,
    time: isoTime(timeMs),
    pushed: false,
  }));
  if (told.length > 0 || call.status !== "ok" || /nothing (?:added )?to commit|no changes added/.test(output))
    return told;
  const subject = /\s-[a-z]*m\s*["'](?:\$\(cat <<\S+\n)?([^"'\n]+)/.exec(command)?.[1] ?? "";
  return [{ hash: undefined, subject: clip(subject, 100), line, time: isoTime(timeMs), pushed: false }];
}

function ran({ commands }: ProjectCall, verb: string): boolean {
  return commands.some((each) => each === `git ${verb}` || each.startsWith(`git ${verb} `));
}
