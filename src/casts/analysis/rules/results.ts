import { FirstMatch } from "../../any-of.js";
import { type Finding, finding, type Rule } from "./rule.js";

/** What stands before a tool's own words: an agent's hook, a time, a log level, or the name of a job, step or service. */
const PREFIX = new RegExp(
  `^(?:${[
    /⎿\s+/,
    /(?:[\w -]+ {2,}){0,2}\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.,]*Z?\]? +/,
    /\[?\d\d:\d\d:\d\d[\d.]*\]? +/,
    /\[(?:INFO|WARN(?:ING)?|ERROR|info|warn|error|success|\d)\] +/,
    /#\d+ [\d.]+ +/,
    /[\w.-]+ +\| +/,
    /[\w@/-]+:(?:test|build|lint)[\w:-]*: +/,
  ]
    .map(({ source }) => source)
    .join("|")}){1,3}`,
);

/** The result that a line of output states. */
export function findResult(line: string): Finding | undefined {
  const prefix = PREFIX.exec(line)?.[0] ?? "";
  const text = line.slice(prefix.length);
  return RESULTS.read(text, () =>
    /\[error\]/i.test(prefix) && /\p{L}{3}/u.test(text) ? finding("failure", 5, text) : undefined,
  );
}

/** What test runners, compilers and runtimes print. */
const RESULT_RULES: readonly Rule[] = [
  [
    /^\[[\w./-]+(?: \(root-commit\))? ([\da-f]{7,12})\] (.+)/,
    ([, hash, subject]) => finding("success", 9, `Committed ${hash}: ${subject}`),
  ],
  // Maven, JUnit and PHPUnit, then Gradle, then .NET and CTest.
  [
    /^Tests(?: run)?: (\d+),(?: Assertions: \d+,)? (?:Failures|Errors): \d+.*/,
    ([text, count]) =>
      tally(text.replace(/, Time elapsed.*/, ""), /(?:Failures|Errors): [1-9]/.test(text), count === "0"),
  ],
  [/^\d+ tests? completed, \d+ failed.*/, ([text]) => tally(text)],
  [/^(?:> Task :\S+|\S+ > .+) FAILED$/, ([text]) => finding("failure", 6, text.replace(/^> /, ""))],
  [/^(Passed|Failed)! +- +(Failed: .*?), Duration.*/, ([, word, counts = ""]) => tally(counts, word === "Failed")],
  [/^\d+% tests passed, (\d+) tests? failed.*/, ([text, count]) => tally(text, count !== "0")],
  // GitHub Actions, GitLab and Jenkins.
  [
    /^(?:##\[error\]|Error: (?=Process completed)|ERROR: (?=Job failed))(.+)/,
    ([, text = ""]) => finding("failure", 7, text),
  ],
  [/^Successfully installed .*/, ([text]) => finding("success", 4, text)],
  [/^(?:Job succeeded|Finished: SUCCESS)$/, ([text]) => finding("success", 7, text)],
  [
    /^(?:Finished: FAILURE|FAILURE: Build failed.*|error: (?:could not compile|test failed|\d+ targets? failed).*)$/,
    ([text]) => finding("failure", 7, text),
  ],
  [/^(?:Error: )?Exit code:? [1-9]\d*$/, ([text]) => finding("failure", 5, text)],
  [/^(?:\S+::\S+) FAILED\b/, ([text]) => finding("failure", 6, text)],
  // Jest, Vitest, cargo, pytest, Mocha, Playwright and RSpec.
  [
    /^(?:Tests?:? +|test result: \w+\. |=+ )?(\d+ (?:passed|failed|passing|failing|examples?,)(?:$|[\s,;|].*))/,
    ([, summary = ""]) => tally(summary.replace(/ =+$/, "")),
  ],
  // node:test and TAP.
  [
    /^[ℹ#] fail (\d+)$/,
    ([, count]) =>
      count === "0" ? finding("success", 8, "All tests pass") : finding("failure", 8, `Tests fail: ${count} failed`),
  ],
  // unittest and Go.
  [/^FAILED \((.+)\)$/, ([, counts]) => finding("failure", 8, `Tests fail: ${counts}`)],
  [/^OK(?: \(.+\))?$/, () => finding("success", 7, "Finished with OK")],
  [/^ok +(\S+) +(?:[\d.]+s|\(cached\))/, ([, name]) => finding("success", 7, `Tests pass: ${name}`)],
  [
    /^(?:--- FAIL:|FAIL(?:ED)?:?|not ok(?: \d+)?(?: -)?|[✗✘✖×]) +(?!failing tests:)(\S.*?)(?: \([\d.]+ ?m?s\))?$/,
    ([, name]) => finding("failure", 6, `Failed: ${name}`),
  ],
  [
    /^(?:BUILD SUCCESS|Build (?:succeeded|complete)|Compiled successfully|✓ built in|Finished .*target\(s\)|Successfully (?:built|deployed)|(?:Apply|Destroy) complete!).*/,
    ([text]) => finding("success", 7, text),
  ],
  [
    /^✅ +(\S.*)|^[✓✔] +(.*\b(?:success(?:fully)?|complete[d]?|done)\b.*)/i,
    ([, plain, ticked]) => finding("success", 4, plain ?? ticked ?? ""),
  ],
  [
    /^(?:BUILD FAIL|Build failed|make(?:\[\d+\])?: \*\*\*|❌ |CONFLICT \(|Segmentation fault|thread '.{1,80}' panicked).*/,
    ([text]) => finding("failure", 7, text),
  ],
  [
    /^(?:Uncaught )?(?:[\w.]{0,60}(?:Error|Exception)(?: \[\w+\]| in .{1,80}?)? ?|(?:error|ERROR)(?:\[\w+\]| TS\d+)?|fatal|FATAL|panic): +\S.*/,
    ([text]) => finding("failure", 6, text),
  ],
  [/^\S{1,120}(?::\d+| ?\(\d+,\d+\)):? (?:- )?(?:fatal )?error\b.*/, ([text]) => finding("failure", 6, text)],
  [/^Error(?: in .{1,120})?:(?: .*)?$/, ([text]) => finding("failure", 5, text)],
  [/^npm (?:ERR!|error) .*/, ([text]) => finding("failure", 4, text)],
  [
    /^\S{1,80}: .{0,120}(?:command not found|No such file or directory|Permission denied).*/,
    ([text]) => finding("failure", 4, text),
  ],
];

const RESULTS = new FirstMatch(RESULT_RULES);

/** A run of no tests is no success. */
function tally(
  summary: string,
  failed = /\b[1-9]\d* (?:tests? )?(?:fail|error)/.test(summary),
  empty = /^0 /.test(summary),
): Finding | undefined {
  if (empty && !failed) return undefined;
  return failed ? finding("failure", 8, `Tests fail: ${summary}`) : finding("success", 8, `Tests pass: ${summary}`);
}
