import { agents } from "../../../agents/index.js";
import { wordSet } from "../../../text/word-set.js";
import { type RuleMarker, ruleMarker } from "./rule.js";
import { VERDICT_WEIGHT } from "./runs.js";
import type { LineStep } from "./steps.js";

const LOOKING_PROGRAMS = wordSet(
  "ls ll cd pwd cat bat less head tail echo printf which wc grep rg find tree sleep history man",
);
const LOOKING_SUBCOMMANDS = new Set(["sed -n", "git status", "git diff", "git log", "git show", "git branch"]);
const CHECK_WORDS = wordSet(
  "test tests pytest unittest jest vitest rspec build make mvn mvnw gradle gradlew tsc lint check clippy deploy",
);
const AGENT_PROGRAMS = new Set(agents.map(({ program }) => program));

/** The marker that a step stands for by itself. */
export function markerOf(step: LineStep): RuleMarker | undefined {
  switch (step.kind) {
    case "prompt":
      return { ...ruleMarker("planning", 9, `Asked: ${step.text}`), evidence: "request" };
    case "input":
      return step.mayBeCommand ? ran(step.text) : undefined;
    case "shell":
    case "command":
      return ran(step.text);
    case "edit":
      return edited(step.verb, step.file);
    case "tool":
      return ruleMarker("implementation", 1, step.text);
    case "plan":
      return ruleMarker("planning", 6, "Plan drawn up");
    case "plan_approved":
      return ruleMarker("planning", 6, "Plan approved");
    case "choice":
      return ruleMarker("design", 7, `Chose "${step.answer}": ${step.question}`);
    case "interrupted":
      return ruleMarker("failure", 5, "Interrupted by the user");
    case "error":
      return ruleMarker("failure", 8, step.text);
    default:
      return undefined;
  }
}

/** Searches and comparisons also end with a status other than 0, and that is no failure. */
export function commandFailure(command: string): RuleMarker | undefined {
  return onlyLooks(command)
    ? undefined
    : ruleMarker("failure", isCheck(command) ? VERDICT_WEIGHT : 5, `Failed: ${command}`);
}

export function isCheck(command: string): boolean {
  return command.split(/\W+/).some((word) => CHECK_WORDS.has(word)) && !onlyLooks(command);
}

function onlyLooks(command: string): boolean {
  const [program = "", subcommand] = command.split(/[\s;|&]+/, 2);
  return (
    (LOOKING_PROGRAMS.has(program) || LOOKING_SUBCOMMANDS.has(`${program} ${subcommand}`)) && !command.includes(">")
  );
}

/** The marker for a command, weighed by how much it is likely to matter. One that only looks around has weight 1. */
function ran(command: string): RuleMarker | undefined {
  if (/^(?:exit|clear|logout|reset)$|^#/.test(command) || AGENT_PROGRAMS.has(command.split(" ", 1)[0] ?? ""))
    return undefined;
  const weight = onlyLooks(command) ? 1 : isCheck(command) || /\bgit (?:commit|push|merge)/.test(command) ? 5 : 3;
  return ruleMarker("implementation", weight, `Ran ${command}`);
}

function edited(verb: string, file: string): RuleMarker {
  const did = /^(?:wr|add|creat)/i.test(verb) ? "Wrote" : verb === "Deleted" ? verb : "Edited";
  return { ...ruleMarker("implementation", 6, `${did} ${file}`), evidence: "edit" };
}
