// Everyday work stays so only while its options keep it inside the project and ask for nothing more.
import { wordSet } from "../../text/word-set.js";
import { type RiskFinding, ROUTINE, RUNS_CODE, unknown } from "../finding.js";
import { ERASES, SHIPS, wordsOf } from "./alarms.js";
import { type ProgramEffect, uses } from "./program.js";

/** Options by which a build or a test runs another program, or takes its packages from elsewhere. */
const RUNS_ANOTHER = wordSet(`
  toolexec vettool extld shell script-shell node-options eval init-script compiler wrapper pre upload-pack receive-pack
  userconfig registry index-url extra-index-url python-executable pastebin`);
const VALUE_RUNS_ANOTHER = /^--?exec|^-D(?:exec|maven\.ext)|-extld|javaagent|^data:|\.runner|rustc-wrapper|^\w+:\/\//;

/** Words in an option's name that ask for more than a build or a test does. */
const ASKS_FOR_MORE = wordSet("push remove delete global system share sudo record");
/** Options whose value is where the output goes. */
const OUTPUTS = wordSet(`
  o out output outdir outfile outputdir outputfile outputpath dest destination targetdir builddir distdir sitedir
  declarationdir coveragedirectory coverprofile junitxml`);
/** Options whose value is a folder that is emptied first. */
const EMPTIED = wordSet("basetemp coveragereportsdirectory");
/** Options that have the output's folder emptied first. */
const EMPTIES_OUTPUT = wordSet("emptyoutdir clean outputclean deletedironstart cleandestinationdir deleteoutputpath");
const LEAVES_LOCKFILE =
  /^(?:-[UP]$|--(?:no-)?(?:upgrade|update|force|latest|package-lock|lockfile|frozen-lockfile=|ignore-lock))|^--no-frozen/;

/** `wipes` says that the program empties its output's folder with no option for it. */
export function everyday(finding: RiskFinding, args: readonly string[], wipes = false): ProgramEffect[] {
  const options = args.flatMap((arg, at) => {
    const [, name, attached] = /^--?([\w.:-]+)(?:=(.*))?$/s.exec(arg) ?? [];
    const next = args[at + 1]?.startsWith("-") ? undefined : args[at + 1];
    return name ? { name, key: name.toLowerCase().replace(/[-_.]/g, ""), value: attached ?? next } : [];
  });
  const valuesOf = (keys: ReadonlySet<string>): string[] =>
    options.flatMap(({ key, value }) =>
      keys.has(key) && value && !/^\w+=/.test(value) ? value.replace(/^~/, "/~") : [],
    );
  const empties = wipes || options.some(({ key }) => EMPTIES_OUTPUT.has(key));
  const emptied = uses("wipe", [...valuesOf(EMPTIED), ...(empties ? valuesOf(OUTPUTS) : [])]);
  const paths = args.filter((arg, at) => !/^--env-file/.test(arg) && args[at - 1] !== "--env-file").flatMap(pathsIn);
  const runsAnother =
    options.some(({ name }) => RUNS_ANOTHER.has(name)) || args.some((arg) => VALUE_RUNS_ANOTHER.test(arg));
  const more = options.find(({ name }) => asksForMore(name));
  const own = finding.lockfiles && args.some((arg) => LEAVES_LOCKFILE.test(arg)) ? ROUTINE : finding;
  return [
    own,
    ...(runsAnother ? [RUNS_CODE] : []),
    ...(more ? [unknown(`has the option ${more.name.slice(0, 40)}, which may do more than build or test`)] : []),
    ...uses("pass", paths),
    ...uses("output", valuesOf(OUTPUTS)),
    ...emptied.map((effect) => ({ ...effect, routineIfBuildOutput: true as const })),
  ];
}

function asksForMore(option: string): boolean {
  // Maven, Gradle and MSBuild write a property or a profile straight after a letter.
  const words = wordsOf(option.replace(/^[DP](?=\w)/, ""));
  if (words.some((word) => ["no", "skip", "unused", "comments"].includes(word)) || option === "release") return false;
  return words.some(
    (word) =>
      (SHIPS.has(word) && (word !== "release" || /^P/.test(option))) || ERASES.has(word) || ASKS_FOR_MORE.has(word),
  );
}

/** The paths that an argument may hold: `FILE`, `--out=FILE`, `-oFILE`, `@FILE` or `xml:FILE`. */
export function pathsIn(arg: string): string[] {
  if (arg.includes("\n")) return [];
  const value = arg.replace(/^(?:-[a-zA-Z](?=[/.~])|[\w.-]*=)/, "").replace(/^(?:[\w.-]*=|[\w-]+:(?=[/.~])|@)/, "");
  // A tilde that the shell left alone is still expanded by many programs.
  return value.startsWith("-") ? [] : [value.replace(/^~/, "/~")];
}

/** An install that takes its versions from the first of these files that exists. */
export function fromLockfile(...lockfiles: string[]): RiskFinding {
  return { ...ROUTINE, lockfiles };
}
