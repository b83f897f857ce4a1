import type { Workplace } from "../../project/place.js";
import { isSecret } from "../../project/secret-files.js";
import type { ActionStep } from "../finding.js";
import type { ProgramInput } from "../programs/program.js";
import { isOpen, openValue } from "./open-value.js";

/** What the commands so far have changed in the shell. */
export interface ShellScope {
  /** More than one after a `cd` that may have failed or been skipped. */
  folders: readonly string[];
  variables: ReadonlyMap<string, string>;
  branch: string | undefined;
  input?: ProgramInput | undefined;
  /** The variables that stand in front of the present command. */
  settings?: readonly [string, string][] | undefined;
}

/** The judgement of one line, or of a script that it runs, while it is under way. */
export interface LineWalk {
  place: Workplace;
  steps: ActionStep[];
  /** Counts down, so that no line takes long. */
  budget: { left: number };
  depth: number;
  /** What the line shares with all the scripts that it runs. */
  line: { written: string[]; stashesTaken: number; budgetForBodies: { left: number } };
  /** Present inside a script. `trail` stands for the scripts that are running, and a function gives the scope after it. */
  body?: { trail: readonly string[]; everyday: boolean; functions: Map<string, (scope: ShellScope) => ShellScope> };
  /** Judges shell code that a command runs. */
  script(source: string, scope: ShellScope, walk: LineWalk): void;
}

/** It ends each argument in the variable `@`. No command can hold it. */
const ARGUMENT_END = "\x1f";
const MAX_FOLDERS = 6;

/** What holds after one of two paths was taken. */
export function either(a: ShellScope, b: ShellScope): ShellScope {
  if (a === b) return a;
  const folders = [...new Set([...a.folders, ...b.folders])];
  const names = new Set([...a.variables.keys(), ...b.variables.keys()]);
  const merged = (name: string): string => {
    const [first, second] = [a.variables.get(name), b.variables.get(name)];
    if (first !== undefined && first === second) return first;
    // The value is open, but it keeps the name that it may have, so that a secret file is still seen as one.
    const possible = first !== undefined && isSecret(`/${first}`) ? first : (second ?? first ?? "");
    return isOpen(possible) ? possible : `${openValue(`$${name}`)}/${possible}`;
  };
  return {
    folders: folders.length > MAX_FOLDERS ? [...folders.slice(0, MAX_FOLDERS), `/${openValue("folder")}`] : folders,
    variables: new Map([...names].map((name) => [name, merged(name)])),
    branch: b.branch ?? a.branch,
    input: a.input,
  };
}

export function withVariable(scope: ShellScope, name: string, value: string): ShellScope {
  return { ...scope, variables: new Map(scope.variables).set(name, value) };
}

export function withArguments(scope: ShellScope, args: readonly string[]): ShellScope {
  return withVariable(scope, "@", args.map((arg) => arg + ARGUMENT_END).join(""));
}

/** The arguments of the script or function that is running, where they are known. */
export function argumentsIn({ variables }: ShellScope): string[] | undefined {
  const joined = variables.get("@");
  return joined === undefined || isOpen(joined) ? undefined : joined.split(ARGUMENT_END).slice(0, -1);
}
