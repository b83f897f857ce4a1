// A task is judged by its body where that can be read, and by its name where it cannot.
import type { TaskBodies } from "../../project/tasks/task-bodies.js";
import { wordSet } from "../../text/word-set.js";
import { READS, type RiskFinding, ROUTINE, unknown } from "../finding.js";
import { alarmIn, ERASES, mentionsProduction, SHIPS, wordsOf } from "./alarms.js";
import { everyday } from "./everyday.js";
import type { ProgramEffect } from "./program.js";

const EVERYDAY = wordSet(`
  test tests spec specs build compile lint fmt format check checks typecheck type types tsc vet clippy coverage cov bench
  benchmark verify validate prettier eslint stylelint biome mypy ruff pytest jest vitest unit all doc docs generate gen
  codegen assemble package classes javadoc spotless ktlint detekt checkstyle jacoco clean help tasks dependencies
  dependency`);
const NOT_EVERYDAY = wordSet(`
  prod production staging live remote push sync db database data migrate seed install uninstall delete remove reset docker
  volume volumes send upgrade hook hooks key keys secret secrets gh pages s3 netlify vercel ftp`);

export const PARTLY_READ = unknown("runs a task whose commands cannot all be worked out");

/** Runs the tasks with these names, whose bodies are not known. No name is the default task, which is a build. */
export function runsTasks(names: readonly string[], args: readonly string[], context: string): ProgramEffect[] {
  const alarm = alarmIn(names, args, context);
  if (alarm) return [alarm];
  const strange = names.find((name) => !isEveryday(name));
  return strange === undefined ? everyday(ROUTINE, args) : [strangeTask(strange)];
}

export interface NamedTasks {
  names: readonly string[];
  args: readonly string[];
  context: string;
  read(folder: string): TaskBodies;
  /** What holds where there is no body. By default the names decide. */
  otherwise?: ProgramEffect[] | undefined;
}

/** A body can make a task stricter than its name, and can clear a name that is merely not known. */
export function runsBodies({ names, args, context, read, otherwise }: NamedTasks): ProgramEffect {
  return {
    inFolder(folder, place) {
      const found = place.once(`tasks ${folder} ${names} ${context}`, () => read(folder));
      const isPlain = names.every(isEveryday);
      if (found.bodies.length === 0)
        return [...(otherwise ?? runsTasks(names, args, context)), ...bodyEffects(found, isPlain)];
      const byName = alarmIn(names, args, context) ?? names.filter(warnsOfMore).map(strangeTask)[0];
      return [...everyday(byName ?? ROUTINE, args), ...bodyEffects(found, isPlain)];
    },
  };
}

export function bodyEffects({ bodies, files, complete }: TaskBodies, everyday: boolean): ProgramEffect[] {
  return [
    { reliesOn: files },
    complete ? READS : PARTLY_READ,
    ...bodies.map((body) => ({ body: { ...body, everyday } })),
  ];
}

export function isEveryday(name: string): boolean {
  const words = wordsOf(name);
  const [first = ""] = words;
  return EVERYDAY.has(first) && !(first === "clean" && words.length > 1) && !warnsOfMore(name);
}

function warnsOfMore(name: string): boolean {
  const words = wordsOf(name);
  if (words[0] === "build" && words.length === 2 && mentionsProduction(name)) return false;
  return words.some((word) => NOT_EVERYDAY.has(word) || ERASES.has(word) || (SHIPS.has(word) && word !== "release"));
}

const strangeTask = (name: string): RiskFinding => unknown(`runs the task ${name.slice(0, 60)}, which is not known`);
