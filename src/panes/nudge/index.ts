import { markTurnStart } from "../watch/turn-mark.js";
import { answerDialog } from "./answer.js";
import { interrupt } from "./interrupt.js";
import { sendKeys } from "./keys.js";
import type { PaneControl } from "./pane-control.js";
import type { NudgeOutcome, NudgeRequest } from "./request.js";
import { sendText } from "./text.js";

/** Types into a pane, and sees what comes of it. */
export async function sendToPane(control: PaneControl, request: NudgeRequest): Promise<NudgeOutcome> {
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
