import { type Finding, finding, type Rule } from "./rule.js";

/** What test runners, compilers and runtimes print. */
export const resultRules: readonly Rule[] = [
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
  [/^OK(?: \(.+\))?$/, () => finding("success", 5, "Finished with OK")],
  [/^ok +(\S+) +(?:[\d.]+s|\(cached\))/, ([, name]) => finding("success", 6, `Tests pass: ${name}`)],
  [
    /^(?:--- FAIL:|FAIL(?:ED)?:?|not ok(?: \d+)?(?: -)?|[✗✘✖×]) +(?!failing tests:)(\S.*?)(?: \([\d.]+ ?m?s\))?$/,
    ([, name]) => finding("failure", 6, `Failed: ${name}`),
  ],
  [
    /^(?:BUILD SUCCESS|Build (?:succeeded|complete)|Compiled successfully|✓ built in|Finished .*target\(s\)|Successfully (?:built|installed|deployed)).*/,
    ([text]) => finding("success", 7, text),
  ],
  [
    /^✅ +(\S.*)|^[✓✔] +(.*\b(?:success(?:fully)?|complete[d]?|done)\b.*)/i,
    ([, plain, ticked]) => finding("success", 4, plain ?? ticked ?? ""),
  ],
  [
    /^(?:BUILD FAIL|Build failed|make(?:\[\d+\])?: \*\*\*|❌ |CONFLICT \(|Segmentation fault|API Error|thread '.{1,80}' panicked).*/,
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

function tally(summary: string): Finding {
  const failed = /\b[1-9]\d* (?:fail|error)/.test(summary);
  return failed ? finding("failure", 8, `Tests fail: ${summary}`) : finding("success", 8, `Tests pass: ${summary}`);
}
