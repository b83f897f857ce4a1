import path from "node:path";
import { withLock } from "../../system/lock.js";
import { errorCode, errorMessage, WatchmateError } from "../../text/errors.js";
import type { PaneContext } from "../context.js";
import { inspectPane } from "../inspect.js";
import type { Verdict } from "../verdict.js";
import { markTurnStart, paneKey } from "../watch/turn-mark.js";
import { answerDialog } from "./answer.js";
import { type AuditEntry, appendAudit, prepareAudit } from "./audit.js";
import { sendKeys } from "./keys.js";
import { PaneControl } from "./pane-control.js";
import { type NudgeRequest, type Outcome, validateRequest } from "./request.js";
import { sendText } from "./text.js";

export interface NudgeResult extends Outcome {
  /** The pane afterwards. Absent when it has closed. */
  verdict: Verdict | undefined;
}

/** Types into a pane, if every guard and the owner's policy allow it. A refusal throws, and has sent nothing. */
export async function nudge(request: NudgeRequest, context: PaneContext): Promise<NudgeResult> {
  if (context.readOnly)
    throw new WatchmateError("read_only", "watchmate runs read-only, so it types nothing.", "Ask the human to answer.");
  await prepareAudit(context);
  let control: PaneControl | undefined;
  const record = (ending: Pick<AuditEntry, "outcome" | "code" | "reason">): Promise<void> =>
    appendAudit(request, control, ending, context);
  let result: Outcome;
  try {
    validateRequest(request);
    const { pane } = await inspectPane(request.pane, context);
    const lock = path.join(context.stateDir, "locks", `pane-${paneKey(pane)}`);
    result = await withLock(lock, { signal: context.signal, what: `pane ${pane.id}` }, async () => {
      control = await PaneControl.on(pane, context);
      control.refuseUnlessFree();
      return act(control, request);
    });
  } catch (error) {
    const sentAny = control !== undefined && control.sent.length > 0;
    if (!sentAny || !(error instanceof WatchmateError)) {
      await record({ outcome: sentAny ? "failed" : "refused", code: errorCode(error), reason: errorMessage(error) });
      throw error;
    }
    // Something was sent, so this is no refusal any more.
    result = {
      outcome: "unconfirmed",
      note: `Stopped after sending ${control?.sent.join(" ")}. ${error.message.replace(/^Refused:/, "Why:")} ${error.next}`,
    };
  }
  await record({ outcome: result.outcome, reason: result.note });
  return { ...result, verdict: control?.gone ? undefined : control?.now.verdict };
}

async function act(control: PaneControl, request: NudgeRequest): Promise<Outcome> {
  if (request.text !== undefined || request.command !== undefined) return sendText(control, request);
  const result = await (request.keys === undefined ? answerDialog : sendKeys)(control, request);
  // The agent may ask the very same thing again, and a watch must take that as new.
  if (control.first.verdict.dialog && result.outcome !== "sent") await markTurnStart(control.first, control.context);
  return result;
}
