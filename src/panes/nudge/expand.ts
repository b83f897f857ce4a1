import { WatchmateError } from "../../text/errors.js";
import type { OpenDialog } from "./open-dialog.js";
import type { NudgeOutcome } from "./request.js";

const EXPAND_MS = 2000;

/**
 * Shows the rest of a dialog that is cut off, with the agent's own key for that. It answers nothing, because the
 * caller has not read the rest yet. Undefined when the agent has no such key.
 */
export async function expandDialog(dialog: OpenDialog): Promise<NudgeOutcome | undefined> {
  const { control } = dialog;
  const key = control.now.driver?.keys.expand;
  if (!key || !dialog.current.parsed.truncated || control.now.reading.evidence.includes("layout")) return undefined;
  await dialog.press(key);
  if (await control.until(({ verdict }) => verdict.dialog?.truncated === false, EXPAND_MS)) {
    const note = "The dialog was cut off, so it was expanded and not answered. Read it, then answer with its new id.";
    return { outcome: "sent", note, reacted: true };
  }
  // The same key puts the view back.
  if (control.now.verdict.dialog && control.now.verdict.dialog.id !== dialog.id) await control.send({ key });
  await control.until(({ verdict }) => verdict.dialog?.id === dialog.id, EXPAND_MS / 4);
  throw new WatchmateError(
    "policy",
    "Not approved: the dialog cannot be read in full, even when expanded.",
    `Enlarge the pane, or tell the human, who can run \`watchmate approve ${control.now.pane.id}\` or set policy.unreadable.`,
  );
}
