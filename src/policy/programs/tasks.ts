// A package script, a make target and a project's own script are known only by their names.
import { ROUTINE, unknown } from "../finding.js";
import { alarmIn, ERASES, mentionsProduction, SHIPS, wordsOf } from "./alarms.js";
import type { ProgramEffect } from "./program.js";
import { everyday } from "./table.js";

const EVERYDAY =
  /^(?:tests?|specs?|build|compile|lint|fmt|format|check|checks|typecheck|types?|tsc|vet|clippy|coverage|cov|bench|benchmark|verify|validate|prettier|eslint|stylelint|biome|mypy|ruff|pytest|jest|vitest|unit|all|docs?|generate|gen|codegen|assemble|package|classes|javadoc|spotless|ktlint|detekt|checkstyle|jacoco|clean|help|tasks|dependencies|dependency)$/;
const NOT_EVERYDAY =
  /^(?:prod|production|staging|live|remote|push|sync|db|database|data|migrate|seed|install|uninstall|delete|remove|reset|docker|volumes?|send|upgrade|hooks?|keys?|secrets?)$/;
/** Runs the tasks with these names. No name is the default task, which is a build. */
export function runsTasks(names: readonly string[], args: readonly string[], context: string): ProgramEffect[] {
  const alarm = alarmIn(names, args, context);
  if (alarm) return [alarm];
  const strange = names.find((name) => !isEveryday(name));
  return strange === undefined
    ? everyday(ROUTINE, args)
    : [unknown(`runs the task ${strange.slice(0, 60)}, which is not known`)];
}

function isEveryday(name: string): boolean {
  const words = wordsOf(name);
  const [first = ""] = words;
  const forProduction = first === "build" && words.length === 2 && mentionsProduction(name);
  const cleansMore = first === "clean" && words.length > 1;
  return (
    EVERYDAY.test(first) &&
    !cleansMore &&
    (forProduction ||
      !words.some((word) => NOT_EVERYDAY.test(word) || ERASES.test(word) || (SHIPS.test(word) && word !== "release")))
  );
}
