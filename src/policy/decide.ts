import type { Effect } from "../agents/kit/screen-reading.js";
import type { Rule } from "../core/config/approvals.js";
import type { Config } from "../core/config/load.js";
import type { Policy } from "../core/config/panes.js";
import type { Workplace } from "../project/place.js";
import type { Action } from "./action.js";
import { stepsOf } from "./assess.js";
import { type ActionStep, type RiskFinding, strictest } from "./finding.js";
import { maySpeakForPerson } from "./own-commands.js";
import { nameOf, ruleFinder } from "./rules.js";

export interface Request {
  /** What the chosen option grants, or `run` for a line that is typed into a shell. */
  effect: Effect | "run";
  action: Action;
  place: Workplace;
  /** Part of the action could not be read. */
  truncated?: boolean | undefined;
  /** Nobody has looked at the action, so it passes only if it is known to be fine. */
  unattended?: boolean | undefined;
}

export interface Decision {
  /** `ask` leaves it to the owner. `deny` comes only from one of the owner's rules. */
  then: "approve" | "ask" | "deny";
  /** Whether one of the owner's rules decided. */
  by: "rule" | "setting";
  /** The setting that decided, such as `policy.high_risk`, `supervise.approve` or `rule 2 (command: pip install*)`. */
  rule: string;
  /** It follows the name of the option or the command: "is a standing grant". */
  reason: string;
  /** The bare cause. It completes "it ...": "publishes, merges or deploys". */
  why: string;
  /** What the owner's rule tells the agent. */
  message?: string | undefined;
}

export type PolicySettings = Pick<Config, "policy" | "rules" | "supervise">;

const SWITCHES: Record<Request["effect"], [keyof Policy, string]> = {
  deny: ["deny", "is a denial"],
  other: ["answer", "is an answer to a dialog"],
  allow_once: ["allow_once", "is an approval"],
  allow_always: ["allow_always", "is a standing grant"],
  run: ["shells", "is typed into a shell"],
};

/** Whether a request would pass. It sends nothing and records nothing. */
export function decide(request: Request, settings: PolicySettings): Decision {
  const { effect, unattended } = request;
  const [name, why] = SWITCHES[effect];
  const bySwitch = bySetting(settings.policy[name] !== false, `policy.${name}`, why);
  if (effect === "deny") return bySwitch;
  if (unattended && effect !== "allow_once") return bySetting(false, "supervise.approve", why);
  if (effect === "other") return bySwitch;
  const steps = stepsOf(request.action, request.place);
  const { binding, approving, uncovered } = applyRules(steps, request.place, settings.rules);
  if (binding?.then === "deny" || (binding && bySwitch.then === "approve")) return byRule(binding, settings);
  if (bySwitch.then === "ask") return bySwitch;
  if (effect === "run" && maySpeakForPerson(steps))
    return bySetting(false, "built-in rule", "may act for the owner through watchmate");
  const worst = uncovered.length > 0 || !approving ? strictest(uncovered) : undefined;
  const byDefault =
    worst && (unattended ? decideUnattended(worst, settings) : decideAttended(worst, request, settings));
  const decision = approving && byDefault?.then !== "ask" ? byRule(approving, settings) : (byDefault ?? bySwitch);
  if (decision.then === "approve" && request.truncated && (unattended || !settings.policy.unreadable))
    return byRisk(false, unattended ? "supervise.approve" : "policy.unreadable", "cannot be read in full");
  return decision;
}

/** The strictest rule that asks or denies, the first that approves, and all that no rule approves. */
function applyRules(steps: readonly ActionStep[], place: Workplace, rules: readonly Rule[]) {
  const finder = ruleFinder(rules, place);
  const matched: Rule[] = [];
  const uncovered: RiskFinding[] = [];
  for (const step of steps) {
    const forCommand = finder.forCommand(step);
    if (forCommand) matched.push(forCommand);
    for (const finding of step.findings) {
      const own = finder.forSubject(finding);
      if (own) matched.push(own);
      const covered =
        own?.then === "approve"
          ? coversFully(own, finding)
          : forCommand?.then === "approve" && coversInCommand(forCommand, finding);
      if (!covered) uncovered.push(finding);
    }
  }
  const first = (then: Rule["then"]): Rule | undefined => matched.find((rule) => rule.then === then);
  return { binding: first("deny") ?? first("ask"), approving: first("approve"), uncovered };
}

function coversInCommand({ command = "" }: Rule, { needsOwnRule, ruleMustName }: RiskFinding): boolean {
  const words = command.split(/[\s*]+/);
  return !needsOwnRule && (ruleMustName?.some((name) => words.includes(name)) ?? true);
}

/** `edit: "**"` is not meant to cover `.env` or a hook. A rule reaches those only by their own name, or a hook by its hidden folder. */
function coversFully({ edit, read, fetch, tool }: Rule, { grade, needsOwnRule, code, subject }: RiskFinding): boolean {
  const pattern = edit ?? read ?? fetch ?? tool ?? "";
  if ((grade !== "high" && code !== "secrets") || !needsOwnRule) return true;
  const namesIt = subject?.name.split("/").at(-1) === pattern.split("/").at(-1);
  return namesIt || (code === "controls" && /(?:^|\/)\.\w/.test(pattern));
}

function byRule(rule: Rule, { rules }: PolicySettings): Decision {
  const reason = { approve: "is approved by a rule", ask: "is kept for the owner", deny: "is forbidden" }[rule.then];
  return { then: rule.then, by: "rule", rule: nameOf(rule, rules), reason, why: reason, message: rule.message };
}

function bySetting(passes: boolean, rule: string, why: string): Decision {
  return { then: passes ? "approve" : "ask", by: "setting", rule, reason: why, why };
}

function byRisk(passes: boolean, rule: string, why: string): Decision {
  return { ...bySetting(passes, rule, why), reason: `approves something that ${why}` };
}

function decideUnattended({ grade, reason }: RiskFinding, { supervise }: PolicySettings): Decision {
  const passing = { routine: ["read", "routine"], reads: ["read"], rules: [] as string[] }[supervise.approve];
  return byRisk(passing.includes(grade), "supervise.approve", reason);
}

/** Undefined leaves it to the switch for this kind of answer. */
function decideAttended(
  { grade, reason }: RiskFinding,
  request: Request,
  { policy }: PolicySettings,
): Decision | undefined {
  if (request.effect === "run" && policy.shells === "routine" && (grade === "unknown" || grade === "high"))
    return byRisk(false, "policy.shells", reason);
  // A standing grant is high by its nature, so the switch for standing grants has already decided it.
  if (grade !== "high" || (request.action.kind === "grant" && request.effect === "allow_always")) return undefined;
  return byRisk(policy.high_risk, "policy.high_risk", reason);
}
