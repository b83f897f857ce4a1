import { clip, oneLine } from "../../text/format.js";
import type { CallStep } from "../model.js";
import { simpleCommands } from "../reading/shell-files.js";

const SUMMARY_LINES = 8;
const COMMAND_CHARS = 200;
const ERROR_CHARS = { check: 450, other: 160 };

const RUNNER =
  /^(?:(?:npm|pnpm|yarn|bun|deno|go|cargo|make|just|mise|task|mvnw?|gradlew?|dotnet|swift|mix|rake|bazel|zig|composer|flutter|dart|node|python3?|uv|poetry|npx|bunx|bundle|sbt|cmake|nx|turbo)) /;
const CHECK_WORD =
  /(?:^|[\s:_/-])(?:tests?|build|lint|check|typecheck|vet|clippy|verify|compile|ci|unittest)(?:$|[\s:_.-])/;
const CHECKER =
  /^(?:make$|ninja|ctest|pytest|tox|jest|vitest|mocha|rspec|phpunit|tsc|eslint|biome|ruff|mypy|pyright|golangci-lint|xcodebuild|playwright test)(?: |$)/;
/** For these, failing is an answer, such as that nothing matched. */
const LOOKS =
  /^(?:cd|rg|grep|ls|cat|find|test|\[|which|command|diff|head|tail|sed|nl|wc|echo|stat|sleep|git (?:diff|show|log|grep|status|rev-parse|config))(?: |$)/;
export const ERROR_LINE =
  /\b(?:FAIL(?:ED)?|Error|ERROR|error|fatal|panic|expected|denied|cannot|failed)\b|[✖✗×]|\w(?:Error|Exception)\b/;
const FAILURE_COUNT =
  /^(?:--- )?FAIL\b|\b[1-9]\d* (?:fail(?:ed|ing|ures?)?|errors?)\b|\bfail [1-9]|\berror(?: TS\d+|\[E\d+\])?:/m;

export interface CommandRun {
  command: string;
  /** `unknown` where the log has no result, or a pipe hid the exit status. */
  outcome: "passed" | "failed" | "unknown";
  line: number;
  /** The part of its output that tells why it failed, or the last line where the outcome is unknown. */
  error?: string | undefined;
  /** Files were edited after it ran. */
  edited_since?: boolean | undefined;
}

/** The last run of each test, build or lint command, newest first. */
export function checksIn(calls: readonly CallStep[]): CommandRun[] {
  const edits = calls.findLastIndex(
    (call) =>
      call.status !== "failed" && call.status !== "denied" && call.files.some(({ action }) => action !== "read"),
  );
  return lastRuns(
    calls.filter((call) => !call.sidechain && call.status !== "denied"),
    checkIn,
  ).map((call, at) => {
    const outcome = outcomeOf(call);
    const error =
      outcome === "passed"
        ? undefined
        : errorIn(call, at === 0 && outcome === "failed" ? ERROR_CHARS.check : ERROR_CHARS.other);
    return {
      command: shown(call),
      outcome,
      line: call.line,
      error,
      edited_since: calls.indexOf(call) < edits || undefined,
    };
  });
}

/** What was tried and failed, newest first. Checks and mere looks are left out. */
export function failuresIn(calls: readonly CallStep[]): CommandRun[] {
  const attempt = (command: string): string | undefined =>
    checkIn(command)
      ? undefined
      : simpleCommands(command)
          .find((each) => !LOOKS.test(each))
          ?.split(" ", 3)
          .join(" ");
  return lastRuns(
    calls.filter(({ sidechain }) => !sidechain),
    attempt,
  )
    .filter(({ status }) => status === "failed")
    .map((call) => ({
      command: shown(call),
      outcome: "failed",
      line: call.line,
      error: errorIn(call, ERROR_CHARS.other),
    }));
}

function lastRuns(calls: readonly CallStep[], nameOf: (command: string) => string | undefined): CallStep[] {
  const last = new Map<string, CallStep>();
  for (const call of calls.toReversed()) {
    const name = call.command && nameOf(call.command);
    if (name && !last.has(name)) last.set(name, call);
  }
  return [...last.values()];
}

/** The first words of the check in a command line, by which its runs with other arguments are known as one. */
function checkIn(command: string): string | undefined {
  const check = simpleCommands(command).findLast((each) => {
    const words = each.replace(/^\S*\//, "");
    const start = words.split(" ", 4).join(" ");
    if (/ (?:(?:--)?version|--help)\b/.test(words)) return false;
    if (CHECKER.test(words.replace(/^(?:npx|bunx|\w+ (?:exec|run|-m)) /, ""))) return true;
    return (
      (RUNNER.test(words) && CHECK_WORD.test(start) && !/ (?:install|add|ci$|-[ecp] )/.test(start)) ||
      /^\S*(?:test|build|lint|check)\S*\.sh\b/.test(words)
    );
  });
  return check?.split(" ", /^\S+ (?:run|exec|-m) /.test(check) ? 3 : 2).join(" ");
}

function outcomeOf({ status, command = "", output = "" }: CallStep): CommandRun["outcome"] {
  if (status !== "ok") return status === "failed" ? "failed" : "unknown";
  // After a pipe or `||`, the exit status is another program's.
  if (!/\||; *\S/.test(command.replace(/'[^']*'|"[^"]*"/g, ""))) return "passed";
  // Tests that pass may well print errors on the way, so only the closing lines count.
  const closing = output.split("\n").slice(-SUMMARY_LINES).join("\n");
  if (FAILURE_COUNT.test(closing)) return "failed";
  return /^(?:ok|PASS)\b|\bpass(?:ed|ing)?\b|\b0 (?:issues|errors|problems)/im.test(closing) ? "passed" : "unknown";
}

/** From the first line that names an error, or else the end. */
export function errorIn({ output = "" }: Pick<CallStep, "output">, maxChars: number): string | undefined {
  const lines = output
    .split("\n")
    .map(oneLine)
    .filter((line) => line !== "" && !/^(?:at \S.*:\d|Exit code:? \d+$)/i.test(line));
  const first = lines.findIndex((line) => ERROR_LINE.test(line));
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

function shown({ command = "" }: CallStep): string {
  return clip(oneLine(command), COMMAND_CHARS);
}
