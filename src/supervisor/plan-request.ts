import { failureLoop, MAX_FAILURES } from "./failures.js";
import { DENIED_BY_RULE, SET_ASIDE } from "./messages.js";
import type {
  AgentRecord,
  Plan,
  SeenCommand,
  SeenRequest,
  Sight,
  StepInputs,
  SupervisorTask,
  Waiting,
} from "./model.js";

export const RECENT_APPROVALS = 12;
/** With no log and no failure in sight, this many approvals in a row are taken for a loop all the same. */
const MAX_REPEATS = 8;
/** An agent that asks for the same thing more often, or for more things, is left waiting. */
const MAX_SET_ASIDE = { same: 2, all: 200 };

/** Approves the routine, applies the owner's rules, and leaves the rest to the owner or sets it aside for them. */
export function planForRequest(
  record: AgentRecord,
  sight: Sight,
  request: SeenRequest,
  circumstances: StepInputs,
): Plan {
  const { id, decision, limitMenu } = request;
  const left = (why?: string, kind: Waiting["kind"] = "dialog"): Waiting | undefined =>
    request.resolvesItself ? undefined : { id, kind, why };
  const attempt = (task: SupervisorTask): Plan => ({ task, otherwise: left() });
  if (sight.draft) return { waiting: left("holds text that someone is typing") };
  if (limitMenu && circumstances.settings.resume_after_limit)
    return attempt({ do: "close_menu", name: "menu", ...limitMenu });
  if (request.kind !== "permission" || request.unanswerable) return { waiting: left(request.unanswerable) };

  const byRule = decision.by === "rule" ? decision.rule : undefined;
  if (decision.then === "deny") {
    const message = decision.message ?? (circumstances.ownerAway ? DENIED_BY_RULE : undefined);
    return attempt({ do: "deny", name: "deny", rule: decision.rule, message });
  }
  const earlier = circumstances.setAside.find(({ actionKey }) => actionKey === request.actionKey);
  if (earlier?.grant && request.whole && request.offersOnce)
    return attempt({ do: "approve", name: "grant", rule: "the owner's yes", grantId: earlier.itemId });

  const name = `approve ${decision.rule}`;
  const loop = decision.then === "approve" && request.command && loopIn(record.approved, request.command);
  const why =
    decision.then === "ask"
      ? `${decision.why}${byRule ? `, by ${byRule}` : ""}`
      : loop ||
        request.ownerOnly ||
        (request.offersOnce ? refusalOf(record, name) : "offers no approval for this once");
  if (!why) return attempt({ do: "approve", name, rule: byRule, commandKey: request.command?.key });

  const waiting = left(why, loop ? "loop" : "dialog");
  const isSpent = (earlier?.times ?? 0) >= MAX_SET_ASIDE.same || circumstances.setAside.length >= MAX_SET_ASIDE.all;
  if (!circumstances.ownerAway || isSpent || earlier?.grant) return { waiting };
  // On the first try it goes straight to the inbox as set aside, and so gives one notice and not two.
  const task: SupervisorTask = { do: "set_aside", name: "set aside", why, message: SET_ASIDE };
  return { task, waiting: record.waiting || record.attempts[task.name] ? waiting : undefined };
}

/** Why the gate would not let the approval pass. */
function refusalOf({ attempts }: AgentRecord, name: string): string | undefined {
  return attempts[name]?.outcome === "refused" ? attempts[name].why : undefined;
}

/** Why a command should not be approved again, if it should not. Running it again helps only if something has changed. */
export function loopIn(
  approved: readonly string[],
  { key, failures, failureOnScreen }: SeenCommand,
): string | undefined {
  if (approved.filter((each) => each === key).length < MAX_FAILURES) return undefined;
  if (failures !== undefined) return failureLoop(failures);
  const repeats = approved.length - 1 - approved.findLastIndex((each) => each !== key);
  if (repeats < (failureOnScreen ? MAX_FAILURES : MAX_REPEATS)) return undefined;
  return `was approved ${repeats} times in a row${failureOnScreen ? ", and keeps failing" : ""}`;
}
