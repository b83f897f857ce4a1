// A package script, a make target and a project's own script are known only by their names.
import { DESTROYS, type Finding, PUBLISHES, REMOTE, ROUTINE, unknown } from "../finding.js";
import type { Deed } from "./deed.js";
import { everyday, isDryRun } from "./table.js";

const EVERYDAY =
  /^(?:tests?|specs?|build|compile|lint|fmt|format|check|checks|typecheck|types?|tsc|vet|clippy|coverage|cov|bench|benchmark|verify|validate|prettier|eslint|stylelint|biome|mypy|ruff|pytest|jest|vitest|unit|all|docs?|generate|gen|codegen|assemble|package|classes|javadoc|spotless|ktlint|detekt|checkstyle|jacoco|clean|help|tasks|dependencies|dependency)$/;
const NOT_EVERYDAY =
  /^(?:prod|production|staging|live|remote|push|sync|db|database|data|migrate|seed|install|uninstall|delete|remove|reset|docker|volumes?|send|upgrade|hooks?|keys?|secrets?)$/;
const SHIPS = /^(?:deploy\w*|redeploy|publish|unpublish|release|ship|promote|rollout|rollback|upload|provision)$/;
const ERASES = /^(?:destroy|nuke|wipe|purge|drop|teardown|truncate|erase|decommission)$/;
const ABOUT_IT =
  /^(?:notes?|check|test|tests|lint|build|assemble|bundle|compile|dry|status|list|validate|verify|plan|local|docs)$/;

export function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean);
}

export function mentionsProduction(text: string): boolean {
  return /(?<![a-z])(?:prod|production|prd|staging)(?![a-z])/i.test(text);
}

/** Runs the tasks with these names. No name is the default task, which is a build. */
export function runsTasks(names: readonly string[], args: readonly string[], context: string): Deed[] {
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

/** The danger that the names of tasks or scripts tell of, if any. */
export function alarmIn(names: readonly string[], args: readonly string[], context: string): Finding | undefined {
  if (isDryRun(args)) return undefined;
  for (const words of names.map(wordsOf)) {
    const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
    if (has(/^(?:deploy|publish)$/) && has(/^(?:prod|production|docs|build)$/)) return PUBLISHES;
    if (has(ABOUT_IT)) continue;
    if (has(SHIPS) || (has(/^push$/) && has(/^(?:docker|images?)$/))) return PUBLISHES;
    if (has(ERASES) || (has(/^(?:reset|delete|clear|flush|restore)$/) && has(/^(?:db|database|data|users|all)$/)))
      return DESTROYS;
    const changes = has(/^(?:migrat\w+|seed|reset|sync|push|apply|backfill|restore|delete|rotate|restart)$/);
    if (changes && mentionsProduction(`${names.join(" ")} ${args.join(" ")} ${context}`)) return REMOTE;
  }
  return undefined;
}
