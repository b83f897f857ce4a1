import { clip, oneLine } from "../../text/format.js";
import { wordSet } from "../../text/word-set.js";
import { type CallStep, didNotRun } from "../model.js";
import { checkNameOf } from "./check-names.js";
import type { ProjectCall } from "./project-calls.js";

const SUMMARY_LINES = 8;
const COMMAND_CHARS = 200;
const ERROR_CHARS = { check: 450, other: 160 };

/** For these programs and subcommands, failing is an answer, such as that nothing matched. */
const LOOKS =
  wordSet(`[ cat command diff echo find grep head jq kill ls lsof nl pgrep pkill ps rg sed sleep stat tail test
  type wc which`);
const LOOKING_SUBCOMMANDS = wordSet(`cat-file check-ignore checks config describe diff grep inspect list log ls ls-files
  ls-remote merge-base rev-parse show show-ref status view --help --version`);
const ERROR_WORDS = wordSet("ERROR Error FAIL FAILED cannot denied error expected failed fatal panic");
const FAILURE_COUNT =
  /^(?:--- )?FAIL\b|\b[1-9]\d* (?:fail(?:ed|ing|ures?)?|errors?)\b|\bfail [1-9]|\berror(?: TS\d+|\[E\d+\])?:/m;
const SUCCESS = /^(?:ok|PASS)\b|\bpass(?:ed|ing)?\b|\b0 (?:issues|errors|problems)/im;
/** The agent itself refused the call, in the wording of Claude Code 2.1. */
const NOT_STARTED = /^<tool_use_error>/;
/** It was stopped by a signal or a time limit, or goes on in the background. */
const NOT_ENDED = /^(?:Exit code:? (?:124|130|137|143)\b|Command (?:timed out|running in background))/im;

export interface CommandRun {
  /** For a check, the checks on its line without what stood around them. */
  command: string;
  /** `unknown` where the log has no result, or another command on the line hid the exit status. */
  outcome: "passed" | "failed" | "unknown";
  line: number;
  /** The part of its output that tells why it failed, or the last line where the outcome is unknown. */
  error?: string | undefined;
  /** Files of the project were edited after it ran. */
  edited_since?: boolean | undefined;
}

/** The last run of each test, build or lint command, newest first. */
export function checksIn(calls: readonly ProjectCall[]): (CommandRun & { call: ProjectCall })[] {
  const lastEdit = calls.findLastIndex(
    (call) => !didNotRun(call) && call.files.some(({ action, staged }) => action !== "read" && !staged),
  );
  const seen = new Set<string>();
  return calls.toReversed().flatMap((call, age) => {
    const checks = wasStarted(call) ? call.commands.filter(checkNameOf) : [];
    const names = checks.flatMap((each) => checkNameOf(each) ?? []);
    // A line that failed does not say which of its checks did, so a later run of any of them outdates it.
    const isOutdated = names.length === 0 || names.some((name) => seen.has(name));
    const isNewest = seen.size === 0;
    for (const name of names) seen.add(name);
    if (isOutdated) return [];
    const outcome = outcomeOf(call, checks);
    const errorChars = outcome === "failed" && isNewest ? ERROR_CHARS.check : ERROR_CHARS.other;
    return {
      command: clip([...new Set(checks.map(shownCommand))].join(" && "), COMMAND_CHARS),
      outcome,
      line: call.line,
      error: outcome === "failed" || (outcome === "unknown" && isNewest) ? errorIn(call, errorChars) : undefined,
      edited_since: calls.length - 1 - age < lastEdit || undefined,
      call,
    };
  });
}

/** The names of the checks that have passed in this project, each with its last such run. */
export function passingChecksIn(calls: readonly ProjectCall[]): Map<string, ProjectCall> {
  const passing = new Map<string, ProjectCall>();
  for (const call of calls.toReversed()) {
    const checks = wasStarted(call) ? call.commands.filter(checkNameOf) : [];
    if (checks.length === 0 || outcomeOf(call, checks) !== "passed") continue;
    for (const name of checks.flatMap((each) => checkNameOf(each) ?? []))
      if (!passing.has(name)) passing.set(name, call);
  }
  return passing;
}

/** What was tried, failed with an error and was not tried again, newest first. Checks and mere looks are left out. */
export function failuresIn(calls: readonly ProjectCall[]): CommandRun[] {
  const seen = new Set<string>();
  return calls.toReversed().flatMap((call) => {
    const attempts = wasStarted(call) ? call.commands.filter((each) => !isLook(each)) : [];
    const names = attempts.map((each) => each.split(" ", 2).join(" "));
    const wasRetried = names.some((name) => seen.has(name));
    for (const name of names) seen.add(name);
    // The exit status may be that of a look at the end of the line.
    const isOwnFailure = attempts.at(-1) === call.commands.at(-1) || namesError(call.output ?? "");
    if (call.status !== "failed" || attempts.length === 0 || wasRetried || !isOwnFailure) return [];
    const error = errorIn(call, ERROR_CHARS.other);
    if (!error || attempts.some(checkNameOf) || NOT_ENDED.test(call.output ?? "")) return [];
    return { command: clip(oneLine(call.command ?? ""), COMMAND_CHARS), outcome: "failed", line: call.line, error };
  });
}

export function namesError(text: string): boolean {
  return /[✖✗×]|\w(?:Error|Exception)\b/.test(text) || text.split(/\W+/).some((word) => ERROR_WORDS.has(word));
}

function wasStarted({ sidechain, status, output = "" }: ProjectCall): boolean {
  return !sidechain && status !== "denied" && !NOT_STARTED.test(output);
}

function isLook(command: string): boolean {
  const [program = "", ...words] = command.split(" ", 3);
  return LOOKS.has(program) || words.some((word) => LOOKING_SUBCOMMANDS.has(word));
}

function shownCommand(check: string): string {
  return check.replace(/ (?:\d?>&\d|[\d&]?>>? ?\S+|&$)/g, "").replaceAll("''", "'…'");
}

function outcomeOf(call: ProjectCall, checks: readonly string[]): CommandRun["outcome"] {
  const { status, command = "", output = "", commands } = call;
  if ((status !== "ok" && status !== "failed") || NOT_ENDED.test(output) || checks.at(-1)?.endsWith(" &"))
    return "unknown";
  const endsLine = commands.at(-1) === checks.at(-1);
  if (status === "failed" && endsLine) return "failed";
  const isChain = !/[|;\n]/.test(command.trim().replace(/'[^']*'|"[^"]*"/g, ""));
  if (status === "ok" && (isChain || (endsLine && checks.length === 1))) return "passed";
  // The exit status may be another program's. Tests that pass may well print errors on the way, so only the closing lines count.
  const closing = output.split("\n").slice(-SUMMARY_LINES).join("\n");
  if (FAILURE_COUNT.test(closing)) return "failed";
  return status === "ok" && SUCCESS.test(closing) ? "passed" : "unknown";
}

/** From the first line that names an error, or else the end. */
export function errorIn({ output = "" }: Pick<CallStep, "output">, maxChars: number): string | undefined {
  const lines = output
    .split("\n")
    .map(oneLine)
    .filter((line) => line !== "" && !/^(?:at \S.*:\d|Exit code:? \d+$)/i.test(line));
  const first = lines.findIndex(namesError);
  const whole = lines.join(" / ");
  if (whole.length <= maxChars) return whole || undefined;
  const end = `…${whole.slice(first < 0 ? 1 - maxChars : -maxChars / 3).replace(/^[\udc00-\udfff]/, "")}`;
  const fromError = lines.slice(first).join(" / ");
  return first < 0
    ? end
    : fromError.length <= maxChars
      ? fromError
      : `${clip(fromError, maxChars - end.length)} ${end}`;
}
