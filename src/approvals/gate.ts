// The one gate. Every answer passes it, whoever gives it and over whichever channel it goes out.
import type { Effect } from "../agents/kit/screen-reading.js";
import type { ApprovalRequest } from "../channels/request.js";
import { isExcludedName } from "../core/config/exclusions.js";
import type { Config } from "../core/config/load.js";
import { stampOf } from "../core/config/settled.js";
import { type Decision, decide } from "../policy/decide.js";
import type { Actor } from "../store/answers.js";
import { refusal } from "../text/errors.js";
import { type SaveContext, saveBefore } from "./save.js";
import type { AuditTrail } from "./trail.js";

export interface ProposedAnswer {
  request: ApprovalRequest;
  /** What it grants, or `run` for a line that is typed into a shell. */
  effect: Effect | "run";
  /** How a refusal names it. */
  label: string;
  by: Actor;
  /** The owner has said yes to exactly this action, so only a rule that denies it still holds. */
  granted?: boolean | undefined;
  /** It closes the menu that a limit has opened. */
  waitsForReset?: boolean | undefined;
}

export interface GateContext extends SaveContext {
  configFile: string;
  /** The config once it has stayed as it is, and the stamp of its file. */
  settledConfig(): Promise<{ value: Config; stamp: string }>;
}

/**
 * Judges an answer, saves what it may overwrite, logs the intent, and then makes sure that neither the request nor the
 * config has changed meanwhile. `current` gives the request as it stands now. The caller sends straight after this.
 */
export async function passGate(
  answer: ProposedAnswer,
  current: () => Promise<ApprovalRequest | undefined>,
  trail: AuditTrail,
  context: GateContext,
): Promise<void> {
  const { value: config, stamp } = await context.settledConfig();
  const { from } = answer.request;
  if (from.names.some((name) => isExcludedName(name, { config })))
    throw refusal("excluded", `${from.pane} is in a session that the owner has excluded.`, "Leave it alone.");
  judge(answer, config, trail, context);
  if (answer.effect !== "deny" && answer.effect !== "other") await saveBefore(answer, trail, context);
  await trail.intend();
  const request = await current();
  if (!request) throw refusal("changed", `${from.pane} changed before the answer went out.`, "Check it again.");
  // A script that the command runs may have been edited, although the request reads the same.
  judge({ ...answer, request }, config, trail, context);
  if (stampOf(context.configFile) !== stamp)
    throw refusal("changed", "the config file changed before the answer went out.", "Try again.");
}

/** Throws unless the answer may be given. It sends and saves nothing. */
export function judge(
  answer: ProposedAnswer,
  config: Config,
  trail: AuditTrail,
  { configFile }: Pick<GateContext, "configFile">,
): void {
  const { request, effect, by, label, granted } = answer;
  if (by === "owner") {
    trail.note({ effect, rule: "the owner" });
    return;
  }
  // Choosing to wait for a limit's reset grants nothing, so it is the one answer that a supervisor may give.
  const decision = decisionOn(request, effect, answer.waitsForReset && effect === "other" ? "caller" : by, config);
  // A supervisor's denial follows from what was decided of the action, so the log names that.
  const cause = effect === "deny" && by === "supervisor" ? decisionOn(request, "allow_once", by, config) : decision;
  const isGranted = granted && effect === "allow_once" && decision.then !== "deny" && request.certainty !== "partial";
  trail.note({ effect, rule: isGranted ? "the owner" : cause.rule });
  if (decision.then !== "approve" && !isGranted)
    throw refusedBy(decision, `${label} ${decision.reason}`, configFile, effect === "run" ? "" : request.from.pane);
}

export function decisionOn(
  request: ApprovalRequest,
  effect: ProposedAnswer["effect"],
  by: Actor,
  config: Config,
): Decision {
  const { action, place, certainty } = request;
  return decide({ effect, action, place, truncated: certainty === "partial", unattended: by === "supervisor" }, config);
}

export function refusedBy(
  { by, rule, message }: Pick<Decision, "by" | "rule" | "message">,
  what: string,
  configFile: string,
  pane = "",
): Error {
  const says = message ? ` The rule says: ${message}` : "";
  const instead = pane ? `run \`watchmate approve ${pane}\`` : "do it in the pane";
  return refusal(
    "policy",
    `${what}, which the owner's ${by === "rule" ? rule : "policy"} does not allow.${says}`,
    `Tell the human, who can ${instead} or ${by === "rule" ? "change the rule" : `set ${rule}`} in ${configFile}. Do not work around this.`,
  );
}
