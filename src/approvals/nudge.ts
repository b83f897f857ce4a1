import path from "node:path";
import { requestOf } from "../channels/pane.js";
import { grantKeyOf } from "../channels/request.js";
import { closeItem, type InboxItem, readItems } from "../inbox/items.js";
import { forgetOpinions } from "../panes/advice/cache.js";
import { paneFieldsOf } from "../panes/audit-fields.js";
import type { PaneContext } from "../panes/context.js";
import { resolvePane, survey } from "../panes/find.js";
import type { Inspection } from "../panes/inspect.js";
import { paneKey } from "../panes/multiplexers/multiplexer.js";
import { sendToPane } from "../panes/nudge/index.js";
import { PaneControl } from "../panes/nudge/pane-control.js";
import { takesPassword } from "../panes/nudge/password.js";
import { type NudgeOutcome, type NudgeRequest, validateRequest } from "../panes/nudge/request.js";
import type { Verdict } from "../panes/verdict.js";
import type { Actor } from "../store/answers.js";
import type { AuditEntry } from "../store/audit-entry.js";
import { noteOwnerAnswer } from "../store/presence.js";
import { withLock } from "../system/lock.js";
import { errorCode, errorMessage, refusal, WatchmateError } from "../text/errors.js";
import { goesDirect, sendDirect } from "./direct-answer.js";
import { PaneGuard } from "./pane-guard.js";
import { AuditTrail } from "./trail.js";

/** What no tool's argument can set. */
export interface Authority extends Pick<AuditEntry, "purpose" | "why"> {
  by?: Actor | undefined;
  /** The owner has said yes to exactly this action. */
  granted?: boolean | undefined;
  /** The answer is for this request only. */
  requestId?: string | undefined;
}

export interface NudgeResult extends Pick<NudgeOutcome, "outcome" | "chosen" | "note"> {
  /** The message that was to follow a denial did not reach the agent. */
  message_unsent?: true | undefined;
  /** The pane afterwards. Absent when it has closed. */
  verdict: Verdict | undefined;
}

/** Answers an agent or sends it something, if the gate lets that pass. A refusal throws, and has sent nothing. */
export async function nudge(
  request: NudgeRequest,
  context: PaneContext,
  authority: Authority = {},
): Promise<NudgeResult> {
  if (context.readOnly)
    throw new WatchmateError("read_only", "watchmate runs read-only, so it types nothing.", "Ask the human to answer.");
  const { by = "caller", purpose, why } = authority;
  const { pane: target, ...asked } = request;
  const trail = new AuditTrail({ by, pane: target, request: asked, purpose, why }, context);
  // Until the pane has been seen, what is typed may be a password.
  trail.secret = true;
  try {
    validateRequest(request);
    const pane = resolvePane(target, await survey(context));
    const lock = path.join(context.stateDir, "locks", `pane-${paneKey(pane)}`);
    return await withLock(lock, { signal: context.signal, what: `pane ${pane.id}` }, async () => {
      const sender = { ...authority, by, allow_shell: request.allow_shell };
      const guard = new PaneGuard(sender, trail, context);
      const control = await PaneControl.on(pane, guard, context);
      const { first } = control;
      trail.note(paneFieldsOf(first));
      trail.secret = await takesPassword(first, context);
      if (authority.requestId !== undefined && requestOf(first)?.id !== authority.requestId)
        throw refusal("stale_dialog", `${pane.id} no longer waits for that.`, "Look at it again.");
      const sending = goesDirect(first, request, sender)
        ? sendDirect(control, request, sender, trail)
        : sendToPane(control, request);
      const result = await sending.catch((error: unknown) => {
        if (trail.sent.every((key) => key === first.driver?.keys.expand) || !(error instanceof WatchmateError)) {
          guard.finish(first, false);
          throw error;
        }
        return unconfirmed(error, trail);
      });
      const reacted = result.reacted === true || ["answered", "submitted", "queued"].includes(result.outcome);
      await trail.close({ outcome: result.outcome, reason: result.note, reacted });
      await afterSending(async () => guard.finish(first, reacted), trail);
      if (result.outcome === "answered") await afterSending(() => closeRequest(first, authority, context), trail);
      await forgetOpinions(pane.id, context);
      return {
        outcome: result.outcome,
        chosen: result.chosen,
        note: [result.note, ...trail.warnings].filter(Boolean).join(" ") || undefined,
        message_unsent: result.messageUnsent,
        verdict: control.gone ? undefined : control.now.verdict,
      };
    });
  } catch (error) {
    const outcome = trail.sent.length > 0 ? "failed" : "refused";
    await trail.close({ outcome, code: errorCode(error), reason: errorMessage(error) });
    throw error;
  }
}

/** Once something may have been sent, a fault is no refusal any more. */
function unconfirmed({ message, next }: WatchmateError, { sent, secret }: AuditTrail): NudgeOutcome {
  const what = secret ? "some input" : sent.join(" ");
  return { outcome: "unconfirmed", note: `Stopped after sending ${what}. Then: ${message} ${next}` };
}

/** What was sent is reported even if its records cannot be written. */
async function afterSending(keepRecords: () => Promise<void>, { warnings }: AuditTrail): Promise<void> {
  await keepRecords().catch((error: unknown) => warnings.push(`A record was not written: ${errorMessage(error)}.`));
}

/** The same action may have been set aside before the agent was left waiting for it. Only the owner's answer settles that too. */
async function closeRequest(seen: Inspection, { by = "caller", purpose }: Authority, context: PaneContext) {
  const request = requestOf(seen);
  if (!request || purpose === "set_aside") return;
  const isSameAction = ({ from, request: other }: InboxItem): boolean =>
    from?.key === request.from.key && other?.actionKey === grantKeyOf(request);
  for (const item of readItems(context))
    if (item.kept ? by === "owner" && isSameAction(item) : item.id === request.id)
      await closeItem(item.id, by, context);
  if (by === "owner") await noteOwnerAnswer(context);
}
