import { clip } from "../../text/format.js";
import { type CallStep, didNotRun, type Step } from "../model.js";
import { simpleCommands } from "../reading/shell-files.js";
import { isoTime } from "../time.js";

const COMMITTED = /^\[(.+?) (?:\(root-commit\) )?([\da-f]{7,40})\] (.*)$/gm;
const SWITCH = /^git (?:(?:checkout|switch)(?: -q)? -[bBcC]|switch|branch -[mM]) ([\w][\w./+-]*)(?: \S+)?$/;
const BRANCH_SHOWN =
  /^(?:Switched to (?:a new )?branch '(.+)'|Already on '(.+)'|On branch (\S+)|## ([\w./+-]+?)(?:\.\.\..*)?)$/gm;

export interface Commit {
  /** Absent where git was told to be quiet. */
  hash: string | undefined;
  subject: string;
  line: number;
  time: string;
  /** A push succeeded after it. */
  pushed: boolean;
}

/** The branch by the latest sign of it. Some agents repeat the one that they started on, so only its change is a sign. */
export function branchIn(steps: readonly Step[]): string | undefined {
  let [branch, recorded] = ["", ""];
  for (const step of steps) {
    if (step.sidechain) continue;
    if (step.branch && step.branch !== recorded) [branch, recorded] = [step.branch, step.branch];
    if (step.role !== "tool" || !step.command?.includes("git ") || /\bgit -C /.test(step.command)) continue;
    const commands = simpleCommands(step.command);
    const asked = step.status === "ok" ? commands.map((each) => SWITCH.exec(each)?.[1]).findLast(Boolean) : undefined;
    const output = commands.some((each) => /^git (?:status|checkout|switch)/.test(each)) ? (step.output ?? "") : "";
    const shown = [...output.matchAll(BRANCH_SHOWN)].at(-1)?.slice(1).find(Boolean);
    const committed = ran(step, "commit") ? [...(step.output ?? "").matchAll(COMMITTED)].at(-1)?.[1] : undefined;
    branch = committed ?? asked ?? shown ?? branch;
  }
  // That is what git calls the branch when there is none.
  return branch && branch !== "HEAD" ? branch : undefined;
}

/** The commits that the session made, oldest first. */
export function commitsIn(calls: readonly CallStep[]): Commit[] {
  const commits: Commit[] = [];
  for (const call of calls) {
    const made = commitsOf(call);
    if (made.length > 0 && call.command?.includes("--amend")) commits.pop();
    commits.push(...made);
    const pushed = call.status === "ok" && ran(call, "push") && !/rejected|fatal:|error:/.test(call.output ?? "");
    if (pushed) for (const commit of commits) commit.pushed = true;
  }
  return commits;
}

/** When the work tree last had nothing left to commit, as far as the log shows. */
export function lastCleanMs(calls: readonly CallStep[]): number {
  const clean = (call: CallStep): boolean =>
    commitsOf(call).length > 0 || (ran(call, "status") && /^nothing to commit/m.test(call.output ?? ""));
  return calls.findLast(clean)?.timeMs ?? Number.NEGATIVE_INFINITY;
}

export function pullRequestIn(calls: readonly CallStep[]): string | undefined {
  const made = calls.filter(({ command = "" }) => /\b(?:gh pr|glab mr) create\b/.test(command));
  return made
    .map(({ output = "" }) => /https:\/\/\S+\/(?:pull|merge_requests)\/\d+/.exec(output)?.[0])
    .findLast(Boolean);
}

function commitsOf(call: CallStep): Commit[] {
  if (!ran(call, "commit")) return [];
  const { output = "", command = "", line, timeMs } = call;
  const told = [...output.matchAll(COMMITTED)].map(([, , hash, subject = ""]) => ({
    hash,
    subject: clip(subject, 100),
    line,
    time: isoTime(timeMs),
    pushed: false,
  }));
  if (
    told.length > 0 ||
    didNotRun(call) ||
    call.status !== "ok" ||
    /nothing (?:added )?to commit|no changes added/.test(output)
  )
    return told;
  const subject = /\s-[a-z]*m\s*["'](?:\$\(cat <<\S+\n)?([^"'\n]+)/.exec(command)?.[1] ?? "";
  return [{ hash: undefined, subject: clip(subject, 100), line, time: isoTime(timeMs), pushed: false }];
}

function ran({ command }: CallStep, verb: string): boolean {
  if (!command?.includes(verb)) return false;
  return simpleCommands(command).some(
    (each) =>
      each
        .replace(/^git(?: -[cC] \S+)*/, "git")
        .split(" ", 2)
        .join(" ") === `git ${verb}`,
  );
}
