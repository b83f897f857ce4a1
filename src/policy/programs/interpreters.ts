import { kindOf } from "../../project/disk.js";
import { wordSet } from "../../text/word-set.js";
import { OTHER, READS, ROUTINE, RUNS_CODE, UNSEEN_CODE } from "../finding.js";
import { isOpen } from "../shell/open-value.js";
import { everyday } from "./everyday.js";
import { alarmInCode } from "./inline-code.js";
import { parseOptions } from "./options.js";
import { type Family, type Interpreter, type Program, type ProgramCall, type ProgramEffect, uses } from "./program.js";
import { onlyPrintsJson } from "./python-json.js";
import { secretsIn } from "./table.js";

const shell: Program = (call) => {
  const { operands, flags, has } = parseOptions(call.args, "-o -O --rcfile --init-file", true);
  const [first = ""] = operands;
  // Other shells have another syntax, and other options load other code.
  const plain =
    /^(?:ba|z|da)?sh$/.test(call.name) &&
    flags.every((flag) => /^-[celuxno]+$|^--(?:login|norc|noprofile)$/.test(flag));
  const unsure = plain ? [] : [RUNS_CODE];
  if (has("-c"))
    return isOpen(first) && first.length < 100 && !first.includes(" ") ? [UNSEEN_CODE] : [...unsure, { script: first }];
  if (plain && has("-n") && !first.startsWith("+")) return [READS, ...uses("read", operands)];
  if (operands.length > 0 && !has("-s")) return [...unsure, ...runsFile(operands, "shell")];
  const text = call.input?.text;
  // An echo may turn escapes into other text.
  if (text !== undefined) return [RUNS_CODE, isOpen(text) ? UNSEEN_CODE : { script: text }];
  return [call.input ? UNSEEN_CODE : RUNS_CODE];
};

/** A script is judged as if it were run by its path, so that its name can tell of danger. */
function runsFile([file = "", ...args]: readonly string[], readBy: Interpreter = "other"): ProgramEffect[] {
  return file === "/dev/stdin" ? [UNSEEN_CODE] : [{ run: [file.includes("/") ? file : `./${file}`, ...args], readBy }];
}

function runsCode(code: readonly string[], operands: readonly string[], { input }: ProgramCall): ProgramEffect[] {
  if (code.length > 0) return [alarmInCode(code.join("\n")) ?? RUNS_CODE, ...secretsIn(operands)];
  if (operands.length > 0 && operands[0] !== "-") return runsFile(operands);
  if (input?.text !== undefined) return [alarmInCode(input.text) ?? RUNS_CODE];
  return [input ? UNSEEN_CODE : RUNS_CODE];
}

/** Modules that do what the program of the same name does. Any other name could be a file of the project. */
const PYTHON_TOOLS = wordSet(`
  pytest unittest mypy ruff black isort flake8 pylint pyright coverage pip tox nox twine alembic flask django pre_commit mkdocs`);

function isOwnModule(module: string, folder: string): boolean {
  const [top] = module.split(".");
  return [`${top}`, `${top}.py`, `src/${top}`].some((name) => kindOf(`${folder}/${name}`));
}

const python: Program = (call) => {
  const at = call.args.findIndex((arg) => !/^-[uBOIsSEq]+$/.test(arg));
  const [first, module = "", ...rest] = call.args.slice(Math.max(at, 0));
  if (first === "-V" && !module) return [READS];
  if (first === "-c" && rest.length === 0 && onlyPrintsJson(module)) return [READS];
  if (first === "-m") {
    if (PYTHON_TOOLS.has(module)) return [{ run: [module, ...rest] }];
    if (module === "json.tool") {
      const { operands } = parseOptions(rest, "--indent");
      return [READS, ...uses("read", operands.slice(0, 1)), ...uses("write", operands.slice(1))];
    }
    return /^(?:py_compile|compileall|venv|build|doctest)$/.test(module) && !rest.includes("--clear")
      ? everyday(ROUTINE, rest)
      : [...runsFile([module, ...rest]), { inFolder: (folder) => (isOwnModule(module, folder) ? [] : [OTHER]) }];
  }
  const { operands, values } = parseOptions(call.args, "-c -W -X", true);
  return [
    ...(first?.startsWith("-") && first !== "-c" ? [RUNS_CODE] : []),
    ...runsCode(values("-c"), operands, call),
  ].reverse();
};

const node: Program = (call) => {
  const { operands, flags, has, values } = parseOptions(
    call.args,
    "-e -p -r --eval --print --require --import --loader --env-file",
    true,
  );
  if (call.args.join() === "-v") return [READS];
  const code = values("-e -p --eval --print");
  const plain = flags.every((flag) =>
    /^(?:-c|--check|--test[\w-]*|--experimental-(?:strip-types|vm-modules|test-\w+)|--no-warnings)$/.test(flag),
  );
  if (plain && has("-c --check")) return [READS, ...uses("read", operands)];
  if (plain && flags.includes("--test")) return everyday(ROUTINE, call.args);
  const effects = runsCode(code, operands, call);
  return flags.length > 0 ? [...effects, RUNS_CODE] : effects;
};

const otherLanguage: Program = (call) => {
  const { operands, has, values } = parseOptions(call.args, "-e -E -r -I -M", true);
  if (call.args.join() === "-v") return [READS];
  if (call.name === "php" && call.args[0] === "artisan") return [{ run: call.args }];
  const code = values(call.name === "php" ? "-r" : "-e -E");
  return [...runsCode(code, operands, call), RUNS_CODE, ...(has("-i") ? uses("write", operands) : [])];
};

export const interpreters: Family = {
  "sh bash zsh dash ksh fish": shell,
  "python pypy py": python,
  "node nodejs tsx ts-node": node,
  "perl ruby php lua Rscript": otherLanguage,
  java: ({ args }) => [args.join() === "-version" ? READS : RUNS_CODE],
};
