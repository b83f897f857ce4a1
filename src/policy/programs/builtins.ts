import { CONTROLS, needsOwnRule, OTHER, READS, ROUTINE, RUNS_CODE, SECRETS, UNSEEN_CODE, unknown } from "../finding.js";
import { isOpen, openValue } from "../shell/open-value.js";
import { judgeAssignment, namesSecret } from "../shell/variables.js";
import { parseOptions } from "./options.js";
import { always, type Family, type Program, type ProgramEffect, uses } from "./program.js";

const CHANGES_SHELL = needsOwnRule(unknown("changes how the shell runs later commands"));

const prints: Program = ({ name, args }) => {
  if (args.some((arg) => isOpen(arg) && namesSecret(arg.replace(/\$\{(?:#\w+|\w+:?\+[^}]*)\}/g, "")))) return [SECRETS];
  if (name === "printf" && (/^-v|%[\d.]*n/.test(args[0] ?? "") || isOpen(args[0] ?? ""))) return [CHANGES_SHELL];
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
  ": true false pwd sleep wait exit return break continue shift jobs dirs clear": ({ args }) => [
    READS,
    { texts: args },
  ],
  "test [": ({ args }) => [args.includes("-v") ? CHANGES_SHELL : READS, { texts: args }],
  read: ({ args }) =>
    [...parseOptions(args, "-d -n -p -t -u").operands, "REPLY"].flatMap((variable) => {
      const value = openValue(`$${variable}`);
      return [...judgeAssignment(variable, value, false), { variable, value }];
    }),
  set: ({ args }) => {
    if (args.length === 0) return [SECRETS];
    return args.every((arg) => /^(?:[-+][euxvo]+|pipefail|errexit|nounset)$/.test(arg)) ? [] : [CHANGES_SHELL];
  },
  unset: ({ args }) => args.flatMap((variable) => [...judgeAssignment(variable, "", false), { variable, value: "" }]),
  printenv: ({ args }) => [args.every((arg) => arg.startsWith("-")) || args.some(namesSecret) ? SECRETS : READS],
  "alias unalias shopt setopt enable hash let mapfile readarray getopts": always(CHANGES_SHELL),
  "ulimit umask disown": always(OTHER),
  history: always(SECRETS),
  trap: ({ args: [script = ""] }) => [CHANGES_SHELL, { script }],
  eval: ({ args }) => {
    const script = args.join(" ");
    return isOpen(script) ? [UNSEEN_CODE] : [CHANGES_SHELL, { script }];
  },
  "source .": ({ args: [file = ""] }) => {
    if (file === "/dev/stdin") return [UNSEEN_CODE];
    if (/(?:^|\/)\.?venv\/bin\/activate$/.test(file))
      return [{ ...ROUTINE, reason: "enters the project's environment" }, ...uses("pass", [file])];
    // Loading a project's variables shows none of them.
    return [
      needsOwnRule(RUNS_CODE),
      ...(/^(?:\.\/)?\.env[\w.]*$/.test(file) && !/prod/.test(file) ? [] : uses("read", [file])),
    ];
  },
  direnv: ({ args }) => [/^(?:allow|permit|grant)$/.test(args[0] ?? "") ? CONTROLS : OTHER],
};
