import { agents } from "../../../agents/index.js";
import { type Finding, finding } from "./rule.js";
import { VERDICT_WEIGHT } from "./runs.js";
import type { LineStep } from "./steps.js";

const LOOKING =
  /^(?:ls|ll|cd|pwd|cat|bat|less|head|tail|echo|printf|which|wc|grep|rg|find|tree|sleep|history|man|sed -n|git (?:status|diff|log|show|branch))\b[^>]*$/;
const CHECKING =
  /\b(?:tests?|pytest|unittest|jest|vitest|rspec|build|make|mvnw?|gradlew?|tsc|lint|check|clippy|deploy)\b/;

const AGENT_PROGRAMS = new Set(agents.map(({ program }) => program));

/** The marker that a step stands for by itself. */
export function markerOf(step: LineStep): Finding | undefined {
  switch (step.kind) {
    case "prompt":
      return finding("planning", 9, `Asked: ${step.text}`);
    case "input":
      return step.mayBeCommand ? ran(step.text) : undefined;
    case "shell":
    case "command":
      return ran(step.text);
    case "edit":
      return edited(step.verb, step.file);
    case "tool":
      return finding("implementation", 1, step.text);
    case "plan":
      return finding("planning", 6, "Plan drawn up");
    case "plan_approved":
      return finding("planning", 6, "Plan approved");
    case "choice":
      return finding("design", 7, `Chose "${step.answer}": ${step.question}`);
    case "interrupted":
      return finding("failure", 5, "Interrupted by the user");
    case "error":
      return finding("failure", 8, step.text);
    default:
      return undefined;
  }
}

/** Searches and comparisons also end with a status other than 0, and that is no failure. */
export function commandFailure(command: string): Finding | undefined {
  return LOOKING.test(command)
    ? undefined
    : finding("failure", isCheck(command) ? VERDICT_WEIGHT : 5, `Failed: ${command}`);
}

export function isCheck(command: string): boolean {
  return CHECKING.test(command) && !LOOKING.test(command);
}

/** The marker for a command, weighed by how much it is likely to matter. One that only looks around has weight 1. */
function ran(command: string): Finding | undefined {
  if (/^(?:exit|clear|logout|reset)$|^#/.test(command) || AGENT_PROGRAMS.has(command.split(" ", 1)[0] ?? ""))
    return undefined;
  const weight = LOOKING.test(command) ? 1 : isCheck(command) || /\bgit (?:commit|push|merge)/.test(command) ? 5 : 3;
  return finding("implementation", weight, `Ran ${command}`);
}

function edited(verb: string, file: string): Finding {
  const did = /^(?:wr|add|creat)/i.test(verb) ? "Wrote" : verb === "Deleted" ? verb : "Edited";
  return finding("implementation", 6, `${did} ${file}`);
}
