import type { Effect, ParsedDialog } from "../../agents/kit/screen-reading.js";
import type { Policy } from "../../core/config/panes.js";
import type { Context } from "../../core/context.js";
import { type Decision, decide } from "../../policy/decide.js";
import { placeOf } from "../../project/place.js";
import type { Dialog } from "../dialog/describe.js";
import type { Judgement } from "../dialog/judge.js";
import type { Inspection } from "../inspect.js";
import type { PaneControl } from "./pane-control.js";
import { refusal } from "./request.js";

/** Throws unless the owner's config file has this rule on. `what` says what was asked for. */
export function requireRule(rule: keyof Policy, what: string, context: Context): void {
  if (!context.config.policy[rule]) throw refusedBy({ rule: `policy.${rule}` }, what, context);
}

function refusedBy(
  { rule, message }: Pick<Decision, "rule" | "message">,
  what: string,
  { configFile }: Context,
  pane?: string,
): Error {
  const isSwitch = rule.startsWith("policy.");
  const says = message ? ` The rule says: ${message}` : "";
  return refusal(
    "policy",
    `${what}, which the owner's ${isSwitch ? "policy" : rule} does not allow.${says}`,
    `Tell the human, who can ${pane ? `run \`watchmate approve ${pane}\`` : "do it in the pane"} or ${isSwitch ? `set ${rule}` : "change the rule"} in ${configFile}. Do not work around this.`,
  );
}

/** A dialog as the parser read it, and as the caller was told of it. */
export interface SeenDialog {
  parsed: ParsedDialog;
  shown: Dialog;
  judgement: Judgement;
}

/** The one judgement on an answer to a dialog, however it is given. */
export function permitEffect(
  effect: Effect,
  label: string,
  { shown, judgement }: SeenDialog,
  control: PaneControl,
): void {
  const { by, context, record } = control;
  if (by === "owner") {
    record.ruling = { effect, rule: "the owner" };
    return;
  }
  const { action, place } = judgement;
  const request = { effect, action, place, truncated: shown.truncated, unattended: by === "supervisor" };
  const decision = decide(request, context.config);
  // A supervisor denies only what a rule denies, and the record names that rule.
  const denying =
    effect === "deny" && by === "supervisor" ? decide({ ...request, effect: "allow_once" }, context.config) : decision;
  record.ruling = { effect, rule: denying.rule };
  if (decision.then !== "approve")
    throw refusedBy(decision, `${label} ${decision.reason}`, context, control.now.pane.id);
}

/** Whatever is not an agent may run what it is sent: a shell, but also ssh, a REPL or an editor. */
export function permitShell(seen: Inspection, line: string, allowShell: boolean | undefined, context: Context): void {
  const { pane, program } = seen;
  const what =
    program.role === "agent"
      ? `${program.name} in ${pane.id} would run this as a shell command`
      : `${pane.id} runs ${program.name}, not an agent`;
  requireRule("shells", what, context);
  if (!allowShell) throw refusal("shell", `${what}.`, "If you do mean to type there, set allow_shell.");
  const action = { kind: "command", readings: [line] } as const;
  const decision = decide({ effect: "run", action, place: placeOf(pane.cwd, context) }, context.config);
  if (decision.then !== "approve") throw refusedBy(decision, `typing this ${decision.reason}`, context);
}
