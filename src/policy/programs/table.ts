import { isSecret } from "../../project/secret-files.js";
import { wordSet, wordsIn } from "../../text/word-set.js";
import { OTHER, type RiskFinding, unknown } from "../finding.js";
import { wildcardMatch } from "../wildcard.js";
import { alarmIn, isDryRun } from "./alarms.js";
import { everyday, pathsIn } from "./everyday.js";
import { type Options, parseOptions } from "./options.js";
import { type Program, type ProgramEffect, uses } from "./program.js";

/**
 * A finding, and the uses of a program that it holds for, with commas between them. In a use, plain words are the first
 * operands, `...word` is any operand, and flags may stand anywhere. `a|b` is a choice, `*` any text, and `$` the end of
 * the operands. The empty use is the program with any arguments.
 */
export type SubcommandRow = readonly [RiskFinding, string];

/** With one of these, a subcommand that reads may also write. */
const WRITES_TOO = wordSet("--fix --write --delete --prune --apply --output-file --outfile --save-to");

const CHANGING_VERBS = wordSet(
  "install uninstall remove purge delete destroy create start stop restart run exec get show read",
);

/** A program that is told by its subcommands. The first row that fits decides. Without `judgesArguments`, the caller sees to files and options. */
export function table(rows: readonly SubcommandRow[], valued = "", judgesArguments = true): Program {
  return ({ name, args, context }) => {
    const options = parseOptions(args, valued);
    const row = rows.find(([, list]) => fitsAny(list, options));
    const byRow =
      row && /^\*?$/.test(row[1]) && row[0].grade === "high" && seemsToLook(row[0], options) ? OTHER : row?.[0];
    const finding = byRow ?? alarmIn(options.operands.slice(0, 1), args, context) ?? OTHER;
    const wipes = options.operands[0] === "clean";
    const spelling = { spelling: [name, ...options.operands, ...options.flags].join(" ") };
    if (finding.grade === "high")
      return [isDryRun(args) && !finding.needsOwnRule ? unknown("is a dry run") : finding, spelling];
    if (!judgesArguments) return [finding, spelling];
    if (finding.grade === "read" && options.flags.some((flag) => WRITES_TOO.has(flag))) return [OTHER, spelling];
    if (finding.grade === "routine") return [...everyday(finding, args, wipes), spelling];
    return [finding, spelling, ...(finding.grade === "read" ? secretsIn(args) : [])];
  };
}

/** Where every use of a program is high, one whose verb only looks is merely not known. */
function seemsToLook({ code }: RiskFinding, { operands: [first = "", second = ""] }: Options): boolean {
  // To show a secret is what makes it high.
  const verbs =
    code === "secrets"
      ? /^(?:list|ls)(?:$|-)/
      : /^(?:list|ls$|show|status|info|find$|verify|check$|changelog|help$|latest)/;
  return verbs.test(first) || (/^(?:list|ls|status)$/.test(second) && !CHANGING_VERBS.has(first));
}

/** The arguments that name a file of secrets, for a program of which it is not known which arguments are files. */
export function secretsIn(args: readonly string[]): ProgramEffect[] {
  const given = args.filter(
    (arg, at) => !/^--(?:env-file|kubeconfig)/.test(arg) && !/^--(?:env-file|kubeconfig)$/.test(args[at - 1] ?? ""),
  );
  return uses(
    "read",
    given
      .flatMap(pathsIn)
      .filter((path) => path.length < 1024 && !/\s/.test(path) && /[./]/.test(path) && isSecret(`/${path}`)),
  );
}

export function fitsAny(list: string, options: Options): boolean {
  return list.split(",").some((use) => fits(wordsIn(use), options));
}

function fits(words: readonly string[], { operands, has }: Options): boolean {
  const isOneOf = (choices: string, operand: string | undefined): boolean =>
    operand !== undefined && choices.split("|").some((choice) => wildcardMatch(choice, operand));
  let at = 0;
  return words.every((word) => {
    if (word === "$") return at === operands.length;
    if (word.startsWith("-")) return has(word.replaceAll("|", " "));
    if (word.startsWith("...")) return operands.some((operand) => isOneOf(word.slice(3), operand));
    return isOneOf(word, operands[at++]);
  });
}
