import { CONTROLS, needsOwnRule, OTHER, READS, ROUTINE, RUNS_CODE, SECRETS, UNSEEN_CODE, unknown } from "../finding.js";
import { isOpen, openValue } from "../shell/open-value.js";
import { judgeAssignment, namesSecret } from "../shell/variables.js";
import { parseOptions } from "./options.js";
import { always, type Family, type Program, type ProgramEffect, uses } from "./program.js";
import { runsFile } from "./script-files.js";

const CHANGES_SHELL = needsOwnRule(unknown("changes how the shell runs later commands", "changes-shell"));
/** zsh takes a number as arithmetic, and an index in that runs the commands in it. */
const computes = (args: readonly string[]): boolean => args.some((arg) => /\w\[.*[$`]/s.test(arg));

/** The line with which a version manager is set up. The command inside is judged separately. */
const SETS_UP_TOOL =
  /^eval \S+ eval "\$\((?:pyenv|rbenv|nodenv|fnm|mise|brew|opam|conda|direnv) (?:init|env|activate|shellenv|shell\.\w+ hook|hook)[\w =-]*\)"(?: \S+=\S*)*$/;

const prints: Program = ({ name, args }) => {
  if (args.some((arg) => isOpen(arg) && namesSecret(arg.replace(/\$\{(?:#\w+|\w+:?\+[^}]*)\}/g, "")))) return [SECRETS];
  if (name === "printf" && (/^-v|%[\d.]*n/.test(args[0] ?? "") || isOpen(args[0] ?? ""))) return [CHANGES_SHELL];
  if (name === "printf" && /%[^%a-zA-Z]*[^sbq%\W\d]|%[^%a-zA-Z]*\*/.test(args[0] ?? "") && computes(args.slice(1)))
    return [UNSEEN_CODE];
  const text = args.filter((arg) => !/^-[neE]+$/.test(arg)).join(" ");
  return [READS, { texts: args }, { output: { text } }];
};

const declares: Program = ({ name, args }) => {
  const { operands, flags } = parseOptions(args);
  if (operands.length === 0) return [SECRETS];
  if (flags.some((flag) => !/^-[xr]$/.test(flag))) return [CHANGES_SHELL];
  return operands.flatMap((operand): ProgramEffect[] => {
    const [, variable = operand, value = openValue(operand)] = /^([^=]*)=(.*)$/s.exec(operand) ?? [];
    const effects = judgeAssignment(variable, value, name === "export" || flags.includes("-x"));
    return [...effects, { variable, value }, { texts: args }];
  });
};

const changesFolder: Program = ({ args }) => {
  const { operands } = parseOptions(args);
  const [folder = "-"] = operands.length > 1 ? [] : operands;
  return [{ folder: /^(?:-|\+\d+)$/.test(folder) ? `/${openValue("folder")}` : folder, stays: true }];
};

export const builtins: Family = {
  "echo printf": prints,
  "export declare typeset local readonly": declares,
  "cd pushd popd": changesFolder,
  ": true false pwd sleep wait exit return break continue jobs dirs clear": ({ args }) => [
    computes(args) ? CHANGES_SHELL : READS,
    { texts: args },
  ],
  shift: ({ args }) => [computes(args) ? CHANGES_SHELL : READS, { variable: "@", value: openValue("$@") }],
  "test [": ({ args }) => [args.includes("-v") || computes(args) ? CHANGES_SHELL : READS, { texts: args }],
  exec: ({ args }) => [CHANGES_SHELL, ...(args.length > 0 ? [{ run: parseOptions(args, "-a", true).operands }] : [])],
  read: ({ args }) =>
    [...parseOptions(args, "-d -n -p -t -u").operands, "REPLY"].flatMap((variable) => {
      const value = openValue(`$${variable}`);
      return [...judgeAssignment(variable, value, false), { variable, value }];
    }),
  set: ({ args }) => {
    if (args.length === 0) return [SECRETS];
    return args.every((arg) => /^(?:[-+][euxvo]+|pipefail|errexit|nounset)$/.test(arg))
      ? []
      : [CHANGES_SHELL, { variable: "@", value: openValue("$@") }];
  },
  unset: ({ args }) => args.flatMap((variable) => [...judgeAssignment(variable, "", false), { variable, value: "" }]),
  printenv: ({ args }) => [args.every((arg) => arg.startsWith("-")) || args.some(namesSecret) ? SECRETS : READS],
  "alias unalias shopt setopt enable hash let mapfile readarray getopts": always(CHANGES_SHELL),
  "ulimit umask disown": always(OTHER),
  history: always(SECRETS),
  trap: ({ args: [script = ""] }) => [CHANGES_SHELL, { script }],
  eval: ({ args, context }) => {
    const script = args.join(" ");
    if (SETS_UP_TOOL.test(context)) return [CHANGES_SHELL, { texts: args }];
    return isOpen(script) ? [UNSEEN_CODE] : [CHANGES_SHELL, { script }];
  },
  "source .": ({ args: [file = "", ...args], context }) => {
    if (file === "/dev/stdin") return [UNSEEN_CODE];
    if (/(?:^|\/)\.?venv\/bin\/activate$/.test(file))
      return [{ ...ROUTINE, reason: "enters the project's environment" }, ...uses("pass", [file])];
    // Loading a project's variables shows none of them.
    return [
      needsOwnRule(RUNS_CODE),
      runsFile(file, { args, context }, "shell", []),
      ...(/^(?:\.\/)?\.env[\w.]*$/.test(file) && !/prod/.test(file) ? [] : uses("read", [file])),
    ];
  },
  direnv: ({ args: [verb = "", , ...run] }) => [
    /^(?:allow|permit|grant)$/.test(verb) ? CONTROLS : OTHER,
    ...(verb === "exec" && run.length > 0 ? [{ run }] : []),
  ],
};
