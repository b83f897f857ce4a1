import { refusal } from "../../text/errors.js";
import type { Inspection } from "../inspect.js";
import { markTurnStart } from "../watch/turn-mark.js";
import { mayDecide, permitDialogKeys, widensPermissions } from "./dialog-keys.js";
import { foreignApproval } from "./foreign-approval.js";
import { parseKeys } from "./key-names.js";
import { OpenDialog } from "./open-dialog.js";
import type { PaneControl } from "./pane-control.js";
import type { NudgeOutcome, NudgeRequest } from "./request.js";
import { lacksWitness } from "./witness.js";

const KEY_GAP_MS = 100;
const HARMLESS_KEYS = /^(?:Escape|C-c|C-l|Up|Down|Left|Right|PageUp|PageDown)$/;

/** The whole sequence is judged before its first key, and what is left of it again before each later one. */
export async function sendKeys(control: PaneControl, request: NudgeRequest): Promise<NudgeOutcome> {
  const keys = parseKeys(request.keys ?? "");
  const { first } = control;
  // What only its layout shows to be a dialog is an unknown screen, to which the owner may still allow keys.
  const isRead = first.verdict.dialog !== undefined && !lacksWitness(first);
  const dialog = isRead || request.dialog_id !== undefined ? new OpenDialog(control, request.dialog_id) : undefined;
  await dialog?.settle();
  for (const [index, key] of keys.entries()) {
    if (index > 0) {
      await control.pause(KEY_GAP_MS);
      await control.look();
    }
    if (dialog) {
      if (lacksWitness(control.now)) permitBlindKeys(keys.slice(index), control);
      permitDialogKeys(keys.slice(index), dialog.current, control);
      await dialog.press(key, { decides: mayDecide(key, dialog.current, control) });
      continue;
    }
    const { reading, verdict, judgement } = control.now;
    if (verdict.dialog && !first.verdict.dialog)
      throw refusal("dialog_open", `a dialog has opened in ${first.pane.id}.`, "Check the pane.");
    const unread =
      reading.dialog && verdict.dialog && judgement
        ? { parsed: reading.dialog, shown: verdict.dialog, judgement }
        : await foreignApproval(control);
    if (unread) permitDialogKeys(keys.slice(index), unread, control);
    if (index === 0 || first.program.role === "agent") permitKeys(keys.slice(index), control);
    if (key === "Enter" && control.now.verdict.draft && first.program.role === "agent")
      await markTurnStart(control.now, control.context);
    await control.send(
      { key },
      { decides: unread !== undefined && verdict.dialog !== undefined && mayDecide(key, unread, control) },
    );
  }
  const before = control.now.snapshot.screen;
  const reacted = await control.until(
    ({ snapshot, verdict }) => snapshot.screen !== before && verdict.state !== "unknown",
    1000,
  );
  if (dialog?.hasClosed) return { outcome: "answered" };
  // A key that only moves proves that the agent has taken in what came before it.
  const moved =
    dialog !== undefined && JSON.stringify(control.now.reading.dialog) !== JSON.stringify(first.reading.dialog);
  return { outcome: "sent", reacted: reacted && moved };
}

function permitKeys(keys: readonly string[], control: PaneControl): void {
  const { guard, now } = control;
  const lines = linesTyped(keys, now);
  if (now.program.role !== "agent") {
    guard.permitShell({ line: lines.join("\n"), keys }, now);
    return;
  }
  const modeKey = keys.find((key) => widensPermissions(key, control));
  if (modeKey)
    control.guard.requireSetting("allow_always", `${modeKey} can switch the agent to a mode that approves by itself`);
  if (now.verdict.state === "unknown" || lacksWitness(now)) permitBlindKeys(keys, control);
  for (const line of lines) {
    if (now.verdict.mode === "shell" || line.trimStart().startsWith("!")) guard.permitShell({ line, keys }, now);
    else if (line.trimStart().startsWith("/"))
      throw refusal("unsafe_text", "these keys would run a slash command.", "Use command.");
  }
}

function permitBlindKeys(keys: readonly string[], control: PaneControl): void {
  const blind = keys.find((key) => !HARMLESS_KEYS.test(key));
  if (blind)
    control.guard.requireSetting("unreadable", `the screen is not recognised, so ${blind} could approve anything`);
}

/** The lines that these keys would submit, as far as can be told. */
function linesTyped(keys: readonly string[], { verdict }: Inspection): string[] {
  const typed = keys.map((key) =>
    key === "Enter" || key === "C-j" ? "\0" : key === "Space" ? " " : [...key].length === 1 ? key : "",
  );
  return `${verdict.draft ?? ""}${typed.join("")}`.split("\0").slice(0, -1);
}
