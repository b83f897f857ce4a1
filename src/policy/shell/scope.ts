import type { Workplace } from "../../project/place.js";
import { isSecret } from "../files/kinds.js";
import type { ActionStep } from "../finding.js";
import { isOpen, openValue } from "./open-value.js";

/** What the commands so far have changed in the shell. */
export interface Scope {
  /** More than one after a `cd` that may have failed or been skipped. */
  folders: readonly string[];
  variables: ReadonlyMap<string, string>;
  branch: string | undefined;
  input?: Input | undefined;
}

/** What arrives on a command's standard input. */
export interface Input {
  /** Given for a here-document or an `echo`. */
  text?: string | undefined;
  /** Given when it is a list of files: patterns that stand for them. */
  files?: readonly string[] | undefined;
}

/** The judgement of one line, while it is under way. */
export interface Walk {
  place: Workplace;
  steps: ActionStep[];
  /** Counts down, so that no line takes long. */
  budget: { left: number };
  depth: number;
  /** Judges shell code that a command runs. */
  script(source: string, scope: Scope): void;
}

const MAX_FOLDERS = 6;

/** What holds after one of two paths was taken. */
export function either(a: Scope, b: Scope): Scope {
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

export function withVariable(scope: Scope, name: string, value: string): Scope {
  return { ...scope, variables: new Map(scope.variables).set(name, value) };
}
