import { wordsIn } from "../../../text/word-set.js";
import { FirstMatch } from "../../any-of.js";
import { type ResultRule, type RuleMarker, ruleMarker } from "./rule.js";

/** What stands before a tool's own words: an agent's hook, a time, a log level, or the name of a job, step or service. */
const PREFIX = new RegExp(
  `^(?:${[
    /⎿\s+/,
    /(?:[\w -]+ {2,}){0,2}\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d[\d.,]*Z?\]? +/,
    /\[?\d\d:\d\d:\d\d[\d.]*\]? +/,
    /\[(?:INFO|WARN(?:ING)?|ERROR|info|warn|error|success|\d)\] +/,
    /#\d+ [\d.]+ +/,
    /➤ YN\d{4}: (?:· )?/,
    /[\w.-]+ +\| +/,
    /[\w@/-]+:(?:test|build|lint)[\w:-]*: +/,
  ]
    .map(({ source }) => source)
    .join("|")}){1,3}`,
);

/** The result that a line of output states. */
export function findResult(line: string): RuleMarker | undefined {
  const prefix = PREFIX.exec(line)?.[0] ?? "";
  const text = line.slice(prefix.length);
  return RESULTS.read(text, () =>
    /\[error\]/i.test(prefix) && /\p{L}{3}/u.test(text) ? ruleMarker("failure", 5, text) : undefined,
  );
}

const WORK = wordsIn("build deploy deployment compilation release publish migration migrations rollout");
const ENDED = wordsIn("finished complete completed succeeded successful done");
/** Such as "Build finished in 3s", "✨ Production deploy is complete!" or "Deployed to https://…". */
const FINISHED_WORK = new RegExp(
  String.raw`^(?:[^\w\s"'/#*+-]{1,3} +)?(?:(?:\w+ )?(?:${WORK.join("|")}) (?:is |was |has )?(?:${ENDED.join("|")})|(?:Built|Deployed|Published) successfully|Deployed to \S+)(?:$|[.!:,]| (?:in|at|after|with|successfully)\b| [^\w\s=]).*`,
  "i",
);

/** What test runners, compilers and runtimes print. */
const RESULT_RULES: readonly ResultRule[] = [
  [
    /^\[[\w./-]+(?: \(root-commit\))? ([\da-f]{7,12})\] (.+)/,
    ([, hash, subject]) => ({ ...ruleMarker("success", 9, `Committed ${hash}: ${subject}`), evidence: "commit" }),
  ],
  // Maven, JUnit and PHPUnit, then Gradle, then .NET and CTest.
  [
    /^Tests(?: run)?: (\d+),(?: Assertions: \d+,)? (?:Failures|Errors): \d+.*/,
    ([text, count]) =>
      tally(text.replace(/, Time elapsed.*/, ""), /(?:Failures|Errors): [1-9]/.test(text), count === "0"),
  ],
  [/^\d+ tests? completed, \d+ failed.*/, ([text]) => tally(text)],
  [/^(?:> Task :\S+|\S+ > .+) FAILED$/, ([text]) => ruleMarker("failure", 6, text.replace(/^> /, ""))],
  [/^(Passed|Failed)! +- +(Failed: .*?), Duration.*/, ([, word, counts = ""]) => tally(counts, word === "Failed")],
  [/^\d+% tests passed, (\d+) tests? failed.*/, ([text, count]) => tally(text, count !== "0")],
  // GitHub Actions, GitLab and Jenkins.
  [
    /^(?:##\[error\]|Error: (?=Process completed)|ERROR: (?=Job failed))(.+)/,
    ([, text = ""]) => ruleMarker("failure", 7, text),
  ],
  [/^Successfully installed .*/, ([text]) => ruleMarker("success", 4, text)],
  [/^(?:Job succeeded|Finished: SUCCESS)$/, ([text]) => ruleMarker("success", 7, text)],
  [
    /^(?:Finished: FAILURE|FAILURE: Build failed.*|error: (?:could not compile|test failed|\d+ targets? failed).*)$/,
    ([text]) => ruleMarker("failure", 7, text),
  ],
  [/^(?:Error: )?Exit code:? [1-9]\d*$/, ([text]) => ruleMarker("failure", 5, text)],
  [/^(?:\S+::\S+) FAILED\b/, ([text]) => ruleMarker("failure", 6, text)],
  // Jest, Vitest, cargo, pytest, Mocha, Playwright and RSpec.
  [
    /^(?:Tests?:? +|test result: \w+\. |=+ )?(\d+ (?:passed|failed|passing|failing|examples?,)(?:$|[\s,;|].*))/,
    ([, summary = ""]) => tally(summary.replace(/ =+$/, "")),
  ],
  // node:test and TAP.
  [
    /^[ℹ#] fail (\d+)$/,
    ([, count]) =>
      count === "0"
        ? ruleMarker("success", 8, "All tests pass")
        : ruleMarker("failure", 8, `Tests fail: ${count} failed`),
  ],
  // unittest and Go.
  [/^FAILED \((.+)\)$/, ([, counts]) => ruleMarker("failure", 8, `Tests fail: ${counts}`)],
  [/^OK(?: \(.+\))?$/, () => ruleMarker("success", 7, "Finished with OK")],
  [/^ok +(\S+) +(?:[\d.]+s|\(cached\))/, ([, name]) => ruleMarker("success", 7, `Tests pass: ${name}`)],
  [
    /^(?:--- FAIL:|FAIL(?:ED)?:?|not ok(?: \d+)?(?: -)?|[✗✘✖×]) +(?!failing tests:)(\S.*?)(?: \([\d.]+ ?m?s\))?$/,
    ([, name]) => ruleMarker("failure", 6, `Failed: ${name}`),
  ],
  [
    /^(?:BUILD SUCCESS|Compiled successfully|✓ built in|Finished .*target\(s\)|Successfully (?:built|deployed)|(?:Apply|Destroy) complete!).*/,
    ([text]) => ruleMarker("success", 7, text),
  ],
  [FINISHED_WORK, ([text]) => finished(text)],
  [
    /^✅ +(\S.*)|^[✓✔] +(.*\b(?:success(?:fully)?|complete[d]?|done)\b.*)/i,
    ([, plain, ticked]) => ruleMarker("success", 4, plain ?? ticked ?? ""),
  ],
  [
    /^(?:BUILD FAIL|Build failed|make(?:\[\d+\])?: \*\*\*|❌ |CONFLICT \(|Segmentation fault|thread '.{1,80}' panicked).*/,
    ([text]) => ruleMarker("failure", 7, text),
  ],
  [
    /^(?:Uncaught )?(?:[\w.]{0,60}(?:Error|Exception)(?: \[\w+\]| in .{1,80}?)? ?|(?:error|ERROR)(?:\[\w+\]| TS\d+)?|fatal|FATAL|panic): +\S.*/,
    ([text]) => ruleMarker("failure", 6, text),
  ],
  [/^\S{1,120}(?::\d+| ?\(\d+,\d+\)):? (?:- )?(?:fatal )?error\b.*/, ([text]) => ruleMarker("failure", 6, text)],
  [/^Error(?: in .{1,120})?:(?: .*)?$/, ([text]) => ruleMarker("failure", 5, text)],
  [/^npm (?:ERR!|error) .*/, ([text]) => ruleMarker("failure", 4, text)],
  [
    /^\S{1,80}: .{0,120}(?:command not found|No such file or directory|Permission denied).*/,
    ([text]) => ruleMarker("failure", 4, text),
  ],
];

const RESULTS = new FirstMatch(RESULT_RULES);

/** Work can also finish with errors. */
function finished(text: string): RuleMarker | undefined {
  if (/^\w+ \w+: *(?:false|no|0)\b|^(?:if|when|once|until|after|no) /i.test(text)) return undefined;
  const failed = /(?<!\b(?:0|no) )\b(?:errors?|fail(?:ed|ures?))\b(?!: 0)|(?:code|status):? [1-9]|^[✗✘✖×❌]/i.test(
    text,
  );
  return ruleMarker(failed ? "failure" : "success", 7, text);
}

/** A run of no tests is no success. */
function tally(
  summary: string,
  failed = /\b[1-9]\d* (?:tests? )?(?:fail|error)/.test(summary),
  empty = /^0 /.test(summary),
): RuleMarker | undefined {
  if (empty && !failed) return undefined;
  return failed
    ? ruleMarker("failure", 8, `Tests fail: ${summary}`)
    : ruleMarker("success", 8, `Tests pass: ${summary}`);
}
