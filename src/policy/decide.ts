import type { Effect } from "../agents/kit/screen-reading.js";
import type { Rule } from "../core/config/approvals.js";
import type { Config } from "../core/config/load.js";
import type { Policy } from "../core/config/panes.js";
import type { Place } from "../core/place.js";
import type { Action } from "./action.js";
import { stepsOf } from "./assess.js";
import { CONTROLS, type Finding, strictest } from "./finding.js";
import { nameOf, ruleForCommand, ruleForSubject } from "./rules.js";

export interface Request {
  /** What the chosen option grants, or `run` for a line that is typed into a shell. */
  effect: Effect | "run";
  action: Action;
  place: Place;
  /** Part of the action could not be read. */
  truncated?: boolean | undefined;
  /** Nobody has looked at the action, so it passes only if it is known to be fine. */
  unattended?: boolean | undefined;
}

export interface Decision {
  /** `ask` leaves it to the owner. `deny` comes only from one of the owner's rules. */
  then: "approve" | "ask" | "deny";
  /** The setting that decided, such as `policy.high_risk`, `supervise.approve` or `rule 2 (command: pip install*)`. */
  rule: string;
  /** It follows the name of the option or the command: "is a standing grant". */
  reason: string;
  /** What the owner's rule tells the agent. */
  message?: string | undefined;
}

export type Settings = Pick<Config, "policy" | "rules" | "supervise">;

const SWITCHES: Record<Request["effect"], [keyof Policy, string]> = {
  deny: ["deny", "is a denial"],
  other: ["answer", "is an answer to a dialog"],
  allow_once: ["allow_once", "is an approval"],
  allow_always: ["allow_always", "is a standing grant"],
  run: ["shells", "is typed into a shell"],
};

/** Whether a request would pass. Pure: it sends nothing and records nothing. */
export function decide(request: Request, settings: Settings): Decision {
  const { effect, unattended } = request;
  const [name, reason] = SWITCHES[effect];
  const bySwitch: Decision = { then: settings.policy[name] ? "approve" : "ask", rule: `policy.${name}`, reason };
  if (effect === "deny") return bySwitch;
  if (unattended && effect !== "allow_once") return { then: "ask", rule: "supervise.approve", reason };
  if (effect === "other") return bySwitch;
  const { binding, approving, uncovered } = applyRules(request, settings.rules);
  if (binding?.then === "deny" || (binding && bySwitch.then === "approve")) return byRule(binding, settings);
  if (bySwitch.then === "ask") return bySwitch;
  const worst = uncovered.length > 0 || !approving ? strictest(uncovered) : undefined;
  const byDefault = worst && (unattended ? unasked(worst, settings) : asked(worst, request, settings, bySwitch));
  const decision = approving && byDefault?.then !== "ask" ? byRule(approving, settings) : (byDefault ?? bySwitch);
  if (decision.then === "approve" && request.truncated && (unattended || !settings.policy.unreadable)) {
    const rule = unattended ? "supervise.approve" : "policy.unreadable";
    return { then: "ask", rule, reason: "approves something that cannot be read in full" };
  }
  return decision;
}

/** The strictest rule that asks or denies, the first that approves, and all that no rule approves. */
function applyRules({ action, place }: Request, rules: readonly Rule[]) {
  const matched: Rule[] = [];
  const uncovered: Finding[] = [];
  for (const step of stepsOf(action, place)) {
    const forCommand = ruleForCommand(step, rules, place);
    if (forCommand) matched.push(forCommand);
    for (const finding of step.findings) {
      const own = ruleForSubject(finding, rules, place);
      if (own) matched.push(own);
      const covered =
        own?.then === "approve" ? coversFully(own, finding) : forCommand?.then === "approve" && !finding.apart;
      if (!covered) uncovered.push(finding);
    }
  }
  const first = (then: Rule["then"]): Rule | undefined => matched.find((rule) => rule.then === then);
  return { binding: first("deny") ?? first("ask"), approving: first("approve"), uncovered };
}

/** `edit: "**"` is not meant to cover `.env` or a hook. A rule reaches those only by their own name, or a hook by its hidden folder. */
function coversFully({ edit, read, fetch, tool }: Rule, { grade, apart, reason, subject }: Finding): boolean {
  const pattern = edit ?? read ?? fetch ?? tool ?? "";
  if (grade !== "high" || !apart) return true;
  const namesIt = subject?.name.split("/").at(-1) === pattern.split("/").at(-1);
  return namesIt || (reason === CONTROLS.reason && /(?:^|\/)\.\w/.test(pattern));
}

function byRule(rule: Rule, { rules }: Settings): Decision {
  const reason = { approve: "is approved by a rule", ask: "is kept for the owner", deny: "is forbidden" }[rule.then];
  return { then: rule.then, rule: nameOf(rule, rules), reason, message: rule.message };
}

function unasked({ grade, reason }: Finding, { supervise }: Settings): Decision {
  const passing = { routine: ["read", "routine"], reads: ["read"], rules: [] as string[] }[supervise.approve];
  const then = passing.includes(grade) ? "approve" : "ask";
  return { then, rule: "supervise.approve", reason: `approves something that ${reason}` };
}

function asked({ grade, reason }: Finding, request: Request, { policy }: Settings, otherwise: Decision): Decision {
  // A standing grant is high by its nature, so the switch for standing grants has already decided it.
  if (grade !== "high" || (request.action.kind === "grant" && request.effect === "allow_always")) return otherwise;
  const then = policy.high_risk ? "approve" : "ask";
  return { then, rule: "policy.high_risk", reason: `approves something that ${reason}` };
}
