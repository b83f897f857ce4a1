import { refusal } from "../../text/errors.js";
import { forgetTurnStart } from "../watch/turn-mark.js";
import { clearOwnDraft, isOwnDraft } from "./own-draft.js";
import type { PaneControl } from "./pane-control.js";
import type { NudgeOutcome } from "./request.js";
import { requireWitnessForText } from "./witness.js";

const KEY_GAP_MS = 200;
const STOP_MS = 8000;
/** An agent may put the prompt back in its box a moment after it has stopped. */
const RESTORE_MS = 400;

/** Stops a running turn with the agent's own keys. On an idle agent they could open a menu, so it gets none. */
export async function interrupt(control: PaneControl): Promise<NudgeOutcome> {
  const { pane, program, driver } = control.now;
  const runs = (): boolean => control.now.verdict.state === "working" || control.now.verdict.resolves_itself === true;
  if (program.role !== "agent")
    throw refusal("not_agent", `${pane.id} runs ${program.name}, which has no turn to interrupt.`, "Check the pane.");
  if (control.now.verdict.dialog)
    throw refusal("dialog_open", `${pane.id} waits at a dialog, so no turn runs.`, "Deny it with option.");
  if (control.now.verdict.state === "unknown")
    throw refusal("unknown_screen", `the screen of ${pane.id} is not recognised.`, "Capture the pane, then use keys.");
  if (!runs()) return { outcome: "sent", note: "No turn was running, so no key was needed." };
  control.guard.requireSetting("deny", "an interruption stops the agent's work");
  if (!driver) requireWitnessForText(control.now);

  for (const key of driver?.keys.interrupt ?? ["Escape"]) {
    if (!runs() || control.now.verdict.dialog) break;
    await control.send({ key });
    await control.pause(KEY_GAP_MS);
    await control.look();
  }
  if (!(await control.until(({ verdict }) => !runs() && verdict.state !== "unknown", STOP_MS)))
    return { outcome: "unconfirmed", note: "The keys were sent, but the turn was not seen to stop." };
  await control.pause(RESTORE_MS);
  await control.look();
  if (await isOwnDraft(control)) await clearOwnDraft(control);
  await forgetTurnStart(pane, control.context);
  return { outcome: "sent", note: "The turn was interrupted.", reacted: true };
}
