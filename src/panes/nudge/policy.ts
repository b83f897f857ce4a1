import type { Effect, ParsedDialog } from "../../agents/kit/screen-reading.js";
import type { Policy } from "../../core/config/panes.js";
import type { Context } from "../../core/context.js";
import { commandRisk } from "../../policy/risk.js";
import type { Dialog } from "../dialog/describe.js";
import type { Inspection } from "../inspect.js";
import { refusal } from "./request.js";

/** Throws unless the owner's config file has this rule on. `what` says what was asked for. */
export function requireRule(rule: keyof Policy, what: string, { config, configFile }: Context): void {
  if (config.policy[rule]) return;
  throw refusal(
    "policy",
    `${what}, which the owner's policy does not allow.`,
    `Tell the human, who can do it in the pane or set policy.${rule} in ${configFile}. Do not work around this.`,
  );
}

/** A dialog as the parser read it, and as the caller was told of it. */
export interface SeenDialog {
  parsed: ParsedDialog;
  shown: Dialog;
}

const RULES: Record<Effect, [keyof Policy, string]> = {
  deny: ["deny", "a denial"],
  other: ["answer", "an answer to a dialog"],
  allow_once: ["allow_once", "an approval"],
  allow_always: ["allow_always", "a standing grant"],
};

/** The one judgement on an answer to a dialog, however it is given. */
export function permitEffect(effect: Effect, label: string, { parsed, shown }: SeenDialog, context: Context): void {
  const [rule, noun] = RULES[effect];
  requireRule(rule, `${label} is ${noun}`, context);
  if (effect === "deny" || effect === "other") return;
  // Trusting is high risk by its nature, so the rule on standing grants has already decided it.
  if (shown.risk === "high" && parsed.kind !== "trust") {
    requireRule("high_risk", `${label} approves something that ${shown.risk_reason}`, context);
  }
  if (shown.truncated) requireRule("unreadable", `${label} approves something that cannot be read in full`, context);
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
  const { level, reason } = commandRisk(line);
  if (level === "high") requireRule("high_risk", `the command ${reason}`, context);
}
