// What the name of a task, a script or a subcommand tells of danger.
import { DESTROYS, PUBLISHES, REMOTE, type RiskFinding } from "../finding.js";

export const SHIPS =
  /^(?:deploy\w*|redeploy|publish|unpublish|release|ship|promote|rollout|rollback|upload|provision)$/;
export const ERASES = /^(?:destroy|nuke|wipe|purge|drop|teardown|truncate|erase|decommission)$/;
const ABOUT_IT =
  /^(?:notes?|check|test|tests|lint|build|assemble|bundle|compile|dry|status|list|validate|verify|plan|local|docs)$/;

/** The danger that the names of tasks or scripts tell of, if any. */
export function alarmIn(names: readonly string[], args: readonly string[], context: string): RiskFinding | undefined {
  if (isDryRun(args)) return undefined;
  for (const words of names.map(wordsOf)) {
    const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
    if (has(/^(?:deploy|publish)$/) && has(/^(?:prod|production|docs|build)$/)) return PUBLISHES;
    if (has(ABOUT_IT)) continue;
    if (has(SHIPS) || (has(/^push$/) && has(/^(?:docker|images?)$/))) return PUBLISHES;
    if (
      has(ERASES) ||
      (has(/^flyway$/) && has(/^(?:clean|undo)$/)) ||
      (has(/^(?:reset|delete|clear|flush|restore)$/) && has(/^(?:db|database|data|users|all)$/))
    )
      return DESTROYS;
    const changes = has(/^(?:migrat\w+|seed|reset|sync|push|apply|backfill|restore|delete|rotate|restart)$/);
    if (changes && mentionsProduction(`${names.join(" ")} ${args.join(" ")} ${context}`)) return REMOTE;
  }
  return undefined;
}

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

export function isDryRun(args: readonly string[]): boolean {
  return args.some((arg) => /^--(?:dry-?run(?:=(?:true|client|server))?|help|check|snapshot)$/.test(arg));
}
