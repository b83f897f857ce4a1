import type { Use } from "../files/judge.js";
import type { RiskFinding } from "../finding.js";
import type { Input } from "../shell/scope.js";

/** One run of a program, after the shell has expanded its words. */
export interface ProgramCall {
  name: string;
  args: readonly string[];
  /** Absent when nothing is piped or redirected into it. */
  input: Input | undefined;
  branch: string | undefined;
  /** The command with its wrappers and variables, in which a word such as "production" may stand. */
  context: string;
  exists(name: string): boolean;
}

export interface FileEffect {
  use: Use;
  path: string;
  needsOwnRule?: true;
}

/** What a program does. A program's entry knows nothing of the project; the caller judges each effect in its place. */
export type ProgramEffect =
  | RiskFinding
  | FileEffect
  /** The effects that follow happen in this folder. With `stays`, so do the commands that follow. */
  | { folder: string; stays?: true }
  | { run: readonly string[]; sameShell?: true }
  | { script: string }
  | { variable: string; value: string }
  | { output: Input }
  | { branch: string }
  /** The command without its global options, for the owner's rules. */
  | { spelling: string }
  /** These arguments are only text, so it does not matter if their values are not known. */
  | { texts: readonly string[] };

export type Program = (call: ProgramCall) => ProgramEffect[];

/** Each key is one or more program names, with spaces between them. */
export type Family = Readonly<Record<string, Program>>;

export function uses(use: Use, paths: readonly string[]): FileEffect[] {
  return paths.filter((path) => path !== "-" && path !== "").map((path) => ({ use, path }));
}

export function always(finding: RiskFinding): Program {
  return () => [finding];
}

export function wordsIn(list: string): string[] {
  return list.split(/\s+/).filter(Boolean);
}
