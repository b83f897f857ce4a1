import type { Effect } from "../agents/kit/screen-reading.js";
import type { Config } from "../core/config/load.js";
import type { Policy } from "../core/config/panes.js";
import type { Place } from "../core/place.js";
import type { Action, Assessment } from "./action.js";
import { assess } from "./assess.js";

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
  const { effect, action, place, unattended } = request;
  const [name, reason] = SWITCHES[effect];
  const bySwitch: Decision = { then: settings.policy[name] ? "approve" : "ask", rule: `policy.${name}`, reason };
  if (effect === "deny") return bySwitch;
  if (unattended && effect !== "allow_once") return { then: "ask", rule: "supervise.approve", reason };
  if (effect === "other" || bySwitch.then === "ask") return bySwitch;
  const assessment = assess(action, place);
  const decision = unattended ? unasked(assessment, settings) : asked(assessment, request, settings, bySwitch);
  if (decision.then === "approve" && request.truncated && (unattended || !settings.policy.unreadable)) {
    const rule = unattended ? "supervise.approve" : "policy.unreadable";
    return { then: "ask", rule, reason: "approves something that cannot be read in full" };
  }
  return decision;
}

function unasked({ level, routine, reason }: Assessment, { supervise }: Settings): Decision {
  const passes = routine && (supervise.approve === "routine" || (supervise.approve === "reads" && level === "low"));
  return { then: passes ? "approve" : "ask", rule: "supervise.approve", reason: `approves something that ${reason}` };
}

function asked({ level, reason }: Assessment, request: Request, { policy }: Settings, otherwise: Decision): Decision {
  // A standing grant is high by its nature, so the switch for standing grants has already decided it.
  if (level !== "high" || (request.action.kind === "grant" && request.effect === "allow_always")) return otherwise;
  const then = policy.high_risk ? "approve" : "ask";
  return { then, rule: "policy.high_risk", reason: `approves something that ${reason}` };
}
