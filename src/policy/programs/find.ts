import { OTHER, READS } from "../finding.js";
import { parseOptions } from "./options.js";
import { type Family, type Program, type ProgramEffect, uses } from "./program.js";

const RUNS = /^-(?:exec|execdir|ok|okdir)$/;
const MAX_PATTERNS = 50;

/** The pattern for the files of a name, at any depth. */
export const below = (start: string, name: string): string => (name === "**" ? `${start}/**` : `${start}/**/${name}`);

/** What it finds is judged as patterns: each starting folder with each name that is asked for. */
const find: Program = ({ args: given }) => {
  const args = given.slice(
    Math.max(
      0,
      given.findIndex((arg) => !/^-[HLPEsx]$/.test(arg)),
    ),
  );
  const first = args.findIndex((arg) => /^[-(!]/.test(arg));
  const starts = first === 0 || args.length === 0 ? ["."] : args.slice(0, first < 0 ? undefined : first);
  const commands: string[][] = [];
  const tests: string[] = [];
  let command: string[] | undefined;
  for (const arg of first < 0 ? [] : args.slice(first)) {
    if (command && (arg === ";" || (arg === "+" && command.at(-1) === "{}"))) command = undefined;
    else if (command) command.push(arg);
    else {
      tests.push(arg);
      command = RUNS.test(arg) ? [] : undefined;
      if (command) commands.push(command);
    }
  }
  const names = namesAskedFor(tests);
  const files = starts.flatMap((start) =>
    (names.length * starts.length > MAX_PATTERNS ? ["**"] : names).map((name) => below(start, name)),
  );
  const unsure = tests.some((arg) => /^-(?:f(?:print|ls)|files0|execdir|okdir)/.test(arg));
  const plainList = commands.length === 0 && !tests.some((arg) => /^-(?:printf|ls)$/.test(arg));
  return [
    unsure ? OTHER : READS,
    ...uses(
      "write",
      tests.filter((_, at) => /^-f(?:print|ls)/.test(tests[at - 1] ?? "")),
    ),
    ...(tests.includes("-delete") && !tests.includes("-empty")
      ? uses("wipe", files)
      : tests.includes("-delete")
        ? [OTHER]
        : []),
    ...commands.map(
      (words): ProgramEffect => ({
        run: words.flatMap((word) =>
          word.includes("{}") ? files.map((file) => word.replaceAll("{}", () => file)) : word,
        ),
      }),
    ),
    ...(plainList ? [{ output: { files } }] : []),
  ];
};

/** `**` unless every alternative asks for a name before any action. */
function namesAskedFor(tests: readonly string[]): string[] {
  const alternatives = tests
    .join("\0")
    .split(/\0(?:-or?|,)\0/)
    .map((part) => part.split("\0"));
  const negatesGroup = tests.some((arg, at) => arg === "(" && /^(?:!|-not)$/.test(tests[at - 1] ?? ""));
  const names = alternatives
    .filter(
      (words) => words.at(-1) !== "-prune" || words.some((word) => RUNS.test(word) || /^-(?:delete|print)/.test(word)),
    )
    .map((words) => {
      const at = words.findIndex(
        (word, index) => /^-i?name$/.test(word) && !/^(?:!|-not)$/.test(words[index - 1] ?? ""),
      );
      const actsFirst = words.slice(0, at).some((word) => RUNS.test(word) || /^-(?:delete|print)/.test(word));
      const name = at < 0 || actsFirst || negatesGroup ? "*" : (words[at + 1] ?? "*");
      return name === "*" ? "**" : name;
    });
  return names.length > 0 ? [...new Set(names)] : ["**"];
}

const fd: Program = ({ args }) => {
  const at = args.findIndex((arg) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(arg));
  const { operands, has, values } = parseOptions(
    at < 0 ? args : args.slice(0, at),
    "-e -t -d -E --extension --type --exclude --max-depth",
  );
  const names = values("-e --extension").map((extension) => `*.${extension}`);
  const files = (operands.length > 1 ? operands.slice(1) : ["."]).flatMap((start) =>
    (names.length > 0 ? names : ["**"]).map((name) => below(start, name)),
  );
  if (at >= 0) return [OTHER, { run: [...args.slice(at + 1).filter((arg) => arg !== "{}"), ...files] }];
  return [
    has("-x -X --exec --exec-batch") ? OTHER : READS,
    ...(has("--search-path --base-directory") ? [] : [{ output: { files } }]),
  ];
};

export const finders: Family = { "find gfind": find, "fd fdfind": fd };
