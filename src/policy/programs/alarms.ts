// What the name of a task, a script or a subcommand tells of danger.
import { wordSet } from "../../text/word-set.js";
import { DESTROYS, PUBLISHES, REMOTE, type RiskFinding } from "../finding.js";

export const SHIPS = wordSet(`
  deploy deploys deployment deployer redeploy publish unpublish release ship promote rollout rollback upload provision`);
export const ERASES = wordSet("destroy nuke wipe purge drop teardown truncate erase decommission");
const ABOUT_IT = wordSet(`
  note notes check test tests lint build assemble bundle compile dry status list validate verify plan local docs`);
const CHANGES = wordSet(
  "migrate migration migrations seed reset sync push apply backfill restore delete rotate restart",
);
const TESTS = wordSet("test tests spec e2e pytest jest vitest mocha rspec phpunit playwright cypress");

/** The danger that the names of tasks or scripts tell of, if any. */
export function alarmIn(names: readonly string[], args: readonly string[], context: string): RiskFinding | undefined {
  if (isDryRun(args)) return undefined;
  for (const words of names.map(wordsOf)) {
    const has = (list: ReadonlySet<string> | readonly string[]): boolean =>
      [...list].some((word) => words.includes(word));
    if (has(["deploy", "publish"]) && has(["prod", "production", "docs", "build"])) return PUBLISHES;
    if (has(ABOUT_IT)) continue;
    if (has(SHIPS) || (has(["push"]) && has(["docker", "image", "images"]))) return PUBLISHES;
    const clearsData =
      has(["reset", "delete", "clear", "flush", "restore"]) && has(["db", "database", "data", "users", "all"]);
    if (has(ERASES) || clearsData || (has(["flyway"]) && has(["clean", "undo"]))) return DESTROYS;
    const changes = has(CHANGES);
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

/** Whether a command runs tests, and has the name of a live system as a setting or an option's value. */
export function testsProduction(command: string): boolean {
  return (
    /(?:[= ]|(?:env|settings|config)\.)(?:prod|production|staging)(?![\w/-])|\.(?:prod|production|staging)\.(?:config|env)/i.test(
      command,
    ) && wordsOf(command).some((word) => TESTS.has(word))
  );
}

export function isDryRun(args: readonly string[]): boolean {
  return args.some((arg) => /^--(?:dry-?run(?:=(?:true|client|server))?|help|check|snapshot)$/.test(arg));
}
