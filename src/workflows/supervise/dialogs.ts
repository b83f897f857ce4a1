import type { PaneContext } from "../../panes/context.js";
import type { Inspection } from "../../panes/inspect.js";
import { nudge } from "../../panes/nudge/index.js";
import { decide } from "../../policy/decide.js";
import { loopIn } from "./loops.js";
import { type Deed, quoted, whoIs } from "./report.js";

export type Answer = { step: "allow_once" | "deny"; deed: Deed; message?: string | undefined };
export type Plan = Answer | { step: "leave"; why: string } | { step: "loop"; why: string };

/** What a supervisor would do with a dialog. It sends nothing, and the nudge asks the policy again. */
export async function planFor(seen: Inspection, context: PaneContext): Promise<Plan> {
  const { verdict, judgement, reading, driver, pane } = seen;
  const { dialog } = verdict;
  if (!dialog || !judgement || verdict.kind !== "permission") return { step: "leave", why: "" };
  if (verdict.draft) return { step: "leave", why: "someone is typing there" };
  if (reading.evidence.includes("layout") && !reading.dialog?.call)
    return { step: "leave", why: "it is read only by its layout" };

  // The nudge expands a dialog that is cut off, where the agent has a key for that, and it is then judged anew.
  const truncated = dialog.truncated && !(reading.dialog?.truncated && driver?.keys.expand);
  const { action, place } = judgement;
  const { then, rule, reason, message } = decide(
    { effect: "allow_once", action, place, truncated, unattended: true },
    context.config,
  );
  const byRule = rule.startsWith("supervise.") ? undefined : rule;
  if (then === "ask")
    return {
      step: "leave",
      why: `it ${reason.replace(/^approves something that /, "")}${byRule ? `, by ${byRule}` : ""}`,
    };

  const step = then === "deny" ? "deny" : "allow_once";
  if (step === "allow_once" && !dialog.options.some(({ effect }) => effect === step))
    return { step: "leave", why: "it offers no approval for this once" };
  const loop = step === "allow_once" ? await loopIn(seen, context) : undefined;
  if (loop) return { step: "loop", why: loop };
  const summary = `${whoIs(verdict)}: ${quoted(dialog.subject)} (${byRule ?? "routine"})`;
  return { step, message, deed: { did: step === "deny" ? "denied" : "approved", pane: pane.id, summary } };
}

/** Gives the deed, unless the dialog was only expanded. */
export async function answerRoutine(
  { pane, verdict }: Inspection,
  { step, deed, message }: Answer,
  context: PaneContext,
): Promise<Deed[]> {
  const answer = step === "deny" ? message : undefined;
  const { outcome, note } = await nudge(
    { pane: pane.id, option: step, answer, dialog_id: verdict.dialog?.id, by: "supervisor" },
    context,
  );
  if (outcome === "sent") return [];
  const isPlain = outcome === "answered" && !note?.includes("not sent");
  return [isPlain ? deed : { ...deed, summary: `${deed.summary}. ${note}` }];
}
