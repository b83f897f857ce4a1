import { isSecret } from "../files/kinds.js";
import { OTHER, type RiskFinding, RUNS_CODE, unknown } from "../finding.js";
import { wildcardMatch } from "../wildcard.js";
import { alarmIn, isDryRun } from "./alarms.js";
import { type Options, parseOptions } from "./options.js";
import { type Program, type ProgramEffect, uses, wordsIn } from "./program.js";

/**
 * A finding, and the uses of a program that it holds for, with commas between them. In a use, plain words are the first
 * operands, `...word` is any operand, and flags may stand anywhere. `a|b` is a choice, `*` any text, and `$` the end of
 * the operands. The empty use is the program with any arguments.
 */
export type Row = readonly [RiskFinding, string];

/** Options by which a build or a test runs another program. */
const RUNS_ANOTHER =
  /^--?(?:exec\w*|toolexec|vettool|extld|(?:script-)?shell|node-options|eval|init-script|compiler|wrapper|pre|(?:upload|receive)-pack|userconfig|registry|(?:extra-)?index-url|python-executable|pastebin)(?:=|$)|^-D(?:exec|maven\.ext)|-extld|javaagent|^data:|\.runner|rustc-wrapper|^\w+:\/\//;

/** A program that is told by its subcommands. The first row that fits decides. */
export function table(rows: readonly Row[], valued = ""): Program {
  return ({ name, args, context }) => {
    const options = parseOptions(args, valued);
    const row = rows.find(([, list]) => fitsAny(list, options));
    const finding = row?.[0] ?? alarmIn(options.operands.slice(0, 1), args, context) ?? OTHER;
    const spelling = { spelling: [name, ...options.operands, ...options.flags].join(" ") };
    if (finding.grade === "high")
      return [isDryRun(args) && !finding.needsOwnRule ? unknown("is a dry run") : finding, spelling];
    if (finding.grade === "routine") return [...everyday(finding, args), spelling];
    return [finding, spelling, ...(finding.grade === "read" ? secretsIn(args) : [])];
  };
}

/** Everyday work stays so only while its arguments keep it inside the project. */
export function everyday(finding: RiskFinding, args: readonly string[]): ProgramEffect[] {
  const paths = args.filter((arg, at) => !/^--env-file/.test(arg) && args[at - 1] !== "--env-file").flatMap(pathsIn);
  return [args.some((arg) => RUNS_ANOTHER.test(arg)) ? RUNS_CODE : finding, ...uses("pass", paths)];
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

/** The paths that an argument may hold: `FILE`, `--out=FILE`, `-oFILE`, `@FILE` or `xml:FILE`. */
function pathsIn(arg: string): string[] {
  if (arg.includes("\n")) return [];
  const value = arg.replace(/^(?:-[a-zA-Z](?=[/.~])|[\w.-]*=)/, "").replace(/^(?:[\w.-]*=|[\w-]+:(?=[/.~])|@)/, "");
  // A tilde that the shell left alone is still expanded by many programs.
  return value.startsWith("-") ? [] : [value.replace(/^~/, "/~")];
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
