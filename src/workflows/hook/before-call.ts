// Before a call runs: the owner's rules always hold, and under a supervisor the routine is approved and all is saved.
import type { DirectCall } from "../../agents/kit/direct.js";
import type { HookEvent } from "../../agents/kit/hook.js";
import { OWNER_WANTS_ASKING } from "../../agents/kit/screen-reading.js";
import { decisionOn, passGate } from "../../approvals/gate.js";
import { checkpointFor } from "../../approvals/save.js";
import { AuditTrail } from "../../approvals/trail.js";
import { callDigest, noteHookRun } from "../../channels/hook.js";
import type { ApprovalRequest } from "../../channels/request.js";
import { judgeDialog } from "../../panes/dialog/judge.js";
import { dialogOfCall } from "../../panes/dialog/of-call.js";
import type { Decision } from "../../policy/decide.js";
import { commandKey } from "../../supervisor/command-key.js";
import { failureLoop, failuresAmong } from "../../supervisor/failures.js";
import { DENIED_BY_RULE } from "../../supervisor/messages.js";
import { errorCode, errorMessage } from "../../text/errors.js";
import { redactedLine } from "../../text/redact.js";
import { type HookRun, standingOf } from "./run.js";

type BeforeCall = Extract<HookEvent, { type: "before_call" }>;

export async function beforeCall(event: BeforeCall, run: HookRun): Promise<unknown> {
  const { call, caller, reply } = event;
  const { context } = run;
  const { config } = context;
  const { request, risk } = requestFor(call, run);
  if (request.kind !== "permission") return undefined;
  // A rule holds also where the owner has turned all approvals off.
  const decision = decisionOn(request, "allow_once", "supervisor", {
    ...config,
    policy: { ...config.policy, allow_once: true },
  });
  const byRule = decision.by === "rule" && decision.then !== "approve" ? reply(verdictOf(decision)) : undefined;
  const { pane, session, cwd, agent } = request.from;
  const dialog = { id: call.id, subject: request.subject, risk, action: request.action.kind };
  const trail = new AuditTrail({ by: "supervisor", pane, agent, session, cwd, dialog, request: {} }, context);
  try {
    const { excluded, supervisors } = await standingOf(run);
    const [supervisor] = supervisors[0] ?? [];
    const judged = { id: call.id, digest: callDigest(call) };
    const told = {
      subject: redactedLine(request.subject, 200),
      rule: decision.by === "rule" ? decision.rule : "routine",
    };
    if (decision.then === "deny") {
      if (supervisor) noteHookRun(caller, { ...judged, supervisor, answered: { ...told, did: "denied" } }, context);
      trail.note({ effect: "deny", rule: decision.rule });
      if (!excluded) await trail.close({ outcome: "answered" });
      return byRule;
    }
    if (!supervisor) return byRule;
    const isRoutine = decision.then === "approve" && event.takesApproval && config.policy.allow_once;
    const withheld = isRoutine ? (loopOf(request, run) ?? (await approve(request, trail, run))) : undefined;
    const isApproved = isRoutine && !withheld;
    const caveat = isApproved ? OWNER_WANTS_ASKING : withheld;
    // The agent would not have asked about most reads, so they are not worth a line.
    const answered = isApproved && call.action !== "read" ? { ...told, did: "approved" as const } : undefined;
    noteHookRun(caller, { ...judged, supervisor, caveat, answered }, context);
    if (isApproved) return reply({ then: "approve", reason: `Approved by watchmate (${told.rule}).` });
    // The agent's own mode may let it run unasked.
    await checkpointFor(request, context);
  } catch (error) {
    // No fault here may cost a rule its effect.
    if (byRule === undefined) throw error;
    process.stderr.write(`watchmate hook: ${errorMessage(error)}\n`);
  }
  return byRule;
}

function verdictOf({ then, rule, message }: Decision): Parameters<BeforeCall["reply"]>[0] {
  return { then, reason: then === "deny" ? (message ?? DENIED_BY_RULE) : `watchmate's ${rule} keeps this for you.` };
}

function requestFor(call: DirectCall, { agent, caller, context }: HookRun): { request: ApprovalRequest; risk: string } {
  const { session, cwd } = caller;
  const dialog = dialogOfCall(call);
  const { action, place, assessment } = judgeDialog(dialog, { cols: 80, cwd, agent }, context);
  const { kind, subject, detail, truncated } = dialog;
  const from = { key: session, pane: `@${session}`, agent, names: [], cwd, session };
  const certainty = truncated ? "partial" : "exact";
  const request: ApprovalRequest = {
    id: call.id,
    from,
    kind,
    subject,
    detail,
    action,
    place,
    certainty,
    choices: ["allow_once", "deny"],
  };
  return { request, risk: assessment.level };
}

function loopOf({ action, subject, place }: ApprovalRequest, { hook, caller }: HookRun): string | undefined {
  return action.kind === "command"
    ? failureLoop(failuresAmong(hook.recentCalls(caller), commandKey(subject), place))
    : undefined;
}

/** Gives the reason if the gate does not let it pass. The call cannot change while its hook runs. */
async function approve(
  request: ApprovalRequest,
  trail: AuditTrail,
  { context, configStamp }: HookRun,
): Promise<string | undefined> {
  const settledConfig = async () => ({ value: context.config, stamp: configStamp });
  try {
    await passGate({ request, effect: "allow_once", label: "It", by: "supervisor" }, async () => request, trail, {
      ...context,
      settledConfig,
    });
  } catch (error) {
    await trail.close({ outcome: "refused", code: errorCode(error), reason: errorMessage(error) });
    return errorCode(error) === "checkpoint"
      ? "cannot be undone, since no checkpoint could be saved"
      : "did not pass when it was judged again";
  }
  trail.sent.push("<answer>");
  await trail.close({ outcome: "answered" });
  return undefined;
}
