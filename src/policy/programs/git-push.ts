import { defaultBranchOf, worktreeAt } from "../../project/repository.js";
import { wordSet } from "../../text/word-set.js";
import { DISCARDS, needsOwnRule, PUBLISHES, type RiskFinding, unknown } from "../finding.js";
import { isOpen } from "../shell/open-value.js";
import { parseOptions } from "./options.js";
import type { ProgramCall, ProgramEffect } from "./program.js";

const MAIN_BRANCHES = wordSet("main master trunk develop dev prod production staging stable gh-pages release tag");
const RELEASE_REF = /^(?:release[/-]|tags\/|v?\d+\.\d)|\*/;
const PLAIN_OPTIONS = wordSet(
  "-u -q -v --set-upstream --quiet --verbose --progress --porcelain --atomic --force-if-includes",
);
const DISCARDING = "-f -d --force --force-with-lease --delete --mirror --prune";
const SHIPPING = "--tags --follow-tags --all --branches";

/** Each danger names the word that brings it, so that a rule for `git push*` covers only a plain push of a branch. */
export function push(rest: readonly string[], { branch }: ProgramCall): ProgramEffect[] {
  const { operands, flags } = parseOptions(rest, "-o --push-option");
  const [remote = "", ...refs] = operands;
  const given = (list: string): string[] =>
    flags.filter((flag) => parseOptions([flag]).has(list) && /^-.$|^--/.test(flag));
  const by = (finding: RiskFinding, words: readonly string[]): RiskFinding[] =>
    words.map((word) => ({ ...finding, ruleMustName: [word, ...rest.filter((arg) => spells(arg, word))] }));
  if (given("-n --dry-run").length > 0 && !flags.includes("--no-dry-run")) return [unknown("is a dry run")];
  const targets = (refs.length > 0 ? refs : ["HEAD"])
    .map((ref) => ref.slice(ref.indexOf(":") + 1).replace(/^\+?(?:refs\/)?(?:heads\/)?/, ""))
    .map((ref) => (ref === "HEAD" || ref === "@" ? (branch ?? "HEAD") : ref));
  const known = new Set([...given(DISCARDING), ...given(SHIPPING)]);
  const strange = flags.filter((flag) => /^-.$|^--/.test(flag) && !PLAIN_OPTIONS.has(flag) && !known.has(flag));
  return [
    ...by(DISCARDS, [...given(DISCARDING), ...refs.filter((ref) => /^[+:]/.test(ref))]),
    ...by(PUBLISHES, [...given(SHIPPING), ...(/[:/]|^(?:heroku|dokku|prod)/.test(remote) ? [remote] : [])]),
    {
      inFolder(folder) {
        const usual = defaultBranchOf(worktreeAt(folder) ?? folder);
        return by(
          PUBLISHES,
          targets.filter((ref) => MAIN_BRANCHES.has(ref) || RELEASE_REF.test(ref) || ref === usual),
        );
      },
    },
    unknown("pushes a branch", "pushes-branch"),
    ...by(unknown("pushes with an option that is not known"), strange),
    ...(rest.some(isOpen) ? [needsOwnRule(unknown("pushes what is only known when it runs"))] : []),
  ];
}

/** Whether an argument is where a word comes from, as `-uf` is for `-f`, and `HEAD:main` for `main`. */
function spells(arg: string, word: string): boolean {
  if (/^-.$/.test(word)) return /^-\w+$/.test(arg) && arg.includes(word.slice(1));
  return arg.startsWith(`${word}=`) || arg.endsWith(`:${word}`) || arg.endsWith(`/${word}`);
}
