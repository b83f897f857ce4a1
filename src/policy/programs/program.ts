import type { Workplace } from "../../project/place.js";
import type { TaskBody } from "../../project/tasks/task-bodies.js";
import type { FileAccess } from "../files/judge.js";
import type { SearchReach } from "../files/search.js";
import type { RiskFinding } from "../finding.js";

/** One run of a program, after the shell has expanded its words. */
export interface ProgramCall {
  name: string;
  args: readonly string[];
  /** Absent when nothing is piped or redirected into it. */
  input: ProgramInput | undefined;
  branch: string | undefined;
  /** The command with its wrappers and variables, in which a word such as "production" may stand. */
  context: string;
}

/** What arrives on a command's standard input. */
export interface ProgramInput {
  /** Given for a here-document or an `echo`. */
  text?: string | undefined;
  /** Given when it is a list of files: patterns that stand for them. */
  files?: readonly string[] | undefined;
}

export interface FileEffect {
  use: FileAccess;
  path: string;
  needsOwnRule?: true;
  /** For a search that opens the files below a folder. */
  reach?: SearchReach;
  /** For a folder that a build empties before it fills it. */
  routineIfBuildOutput?: true;
}

/** Shell code from one of the project's files. */
export interface ScriptBody extends TaskBody {
  /** It is a test, a build or the like by its name, so the project's own code may run in it. */
  everyday: boolean;
  /** Its own path and its arguments, for a script that is a file. */
  argv?: readonly string[];
}

export type Interpreter = "shell" | "other";

/** What a program does. The caller judges each effect in its place. */
export type ProgramEffect =
  | RiskFinding
  | FileEffect
  /** The effects that follow happen in this folder. With `stays`, so do the commands that follow. */
  | { folder: string; stays?: true }
  /** With `readBy`, the first word is a file that an interpreter is given. */
  | { run: readonly string[]; sameShell?: true; readBy?: Interpreter }
  | { script: string }
  | { body: ScriptBody }
  /** Effects that depend on the project's files. It is asked for each folder in which the program may run. */
  | { inFolder(folder: string, place: Workplace): ProgramEffect[] }
  /** The judgement rests on what these files hold now. */
  | { reliesOn: readonly string[] }
  /** More paths whose content would be lost. It is asked only when they are to be saved. */
  | { alsoOverwrites(folder: string, place: Workplace): string[] }
  /** It takes this entry of the stash, counted from the newest. */
  | { takesStash: number }
  | { variable: string; value: string }
  | { output: ProgramInput }
  | { branch: string }
  /** The command without its global options, for the owner's rules. */
  | { spelling: string }
  /** These arguments are only text, so it does not matter if their values are not known. */
  | { texts: readonly string[] };

export type Program = (call: ProgramCall) => ProgramEffect[];

/** Each key is one or more program names, with spaces between them. */
export type Family = Readonly<Record<string, Program>>;

export function uses(use: FileAccess, paths: readonly string[]): FileEffect[] {
  return paths.filter((path) => path !== "-" && path !== "").map((path) => ({ use, path }));
}

export function searches(paths: readonly string[], reach: SearchReach): FileEffect[] {
  return uses("search", paths).map((effect) => ({ ...effect, reach }));
}

export function always(finding: RiskFinding): Program {
  return () => [finding];
}
