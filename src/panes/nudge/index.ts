import path from "node:path";
import { withLock } from "../../system/lock.js";
import { errorCode, errorMessage, WatchmateError } from "../../text/errors.js";
import { forgetOpinions } from "../advice/cache.js";
import type { PaneContext } from "../context.js";
import { resolvePane, survey } from "../find.js";
import { paneKey } from "../multiplexers/multiplexer.js";
import type { Verdict } from "../verdict.js";
import { markTurnStart } from "../watch/turn-mark.js";
import { answerDialog } from "./answer.js";
import { interrupt } from "./interrupt.js";
import { sendKeys } from "./keys.js";
import { PaneControl } from "./pane-control.js";
import { NudgeRecord } from "./record.js";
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
  const record = new NudgeRecord(request, context);
  let recorded = false;
  try {
    validateRequest(request);
    const pane = resolvePane(request.pane, await survey(context));
    const lock = path.join(context.stateDir, "locks", `pane-${paneKey(pane)}`);
    // The outcome is written under the pane's lock, so that the next nudge finds it.
    return await withLock(lock, { signal: context.signal, what: `pane ${pane.id}` }, async () => {
      const control = await PaneControl.on(pane, request.by ?? "caller", record, context);
      const result = await act(control, request).catch((error: unknown) => afterSending(error, record));
      recorded = true;
      const reacted =
        result.outcome === "answered" ||
        result.outcome === "submitted" ||
        result.outcome === "queued" ||
        result.reacted;
      const warning = await record.close({ outcome: result.outcome, reason: result.note, reacted });
      await forgetOpinions(pane.id, context);
      const note = [result.note, warning].filter(Boolean).join(" ") || undefined;
      return {
        outcome: result.outcome,
        chosen: result.chosen,
        note,
        verdict: control.gone ? undefined : control.now.verdict,
      };
    });
  } catch (error) {
    const outcome = record.sent.length > 0 ? "failed" : "refused";
    if (!recorded) await record.close({ outcome, code: errorCode(error), reason: errorMessage(error) });
    throw error;
  }
}

/** Once something may have been sent, a fault is no refusal any more. */
function afterSending(error: unknown, { sent, secret, first }: NudgeRecord): Outcome {
  const onlyViewed = sent.every((key) => key === first?.driver?.keys.expand);
  if (onlyViewed || !(error instanceof WatchmateError)) throw error;
  const why = `${error.message.replace(/^Refused:/, "Why:")} ${error.next}`;
  return { outcome: "unconfirmed", note: `Stopped after sending ${secret ? "some input" : sent.join(" ")}. ${why}` };
}

async function act(control: PaneControl, request: NudgeRequest): Promise<Outcome> {
  control.refuseUnlessFree();
  if (request.interrupt) {
    const stopped = await interrupt(control);
    if (request.text === undefined || stopped.outcome === "unconfirmed") return stopped;
  }
  if (request.text !== undefined || request.command !== undefined) return sendText(control, request);
  const asked = control.now;
  const result = await (request.keys === undefined ? answerDialog : sendKeys)(control, request);
  // The agent may ask the very same thing again, and a watch must take that as new.
  if (asked.verdict.dialog && result.outcome === "answered" && !result.startedTurn)
    await markTurnStart(asked, control.context);
  return result;
}
