import type { Inspection } from "../inspect.js";
import { markTurnStart } from "../watch/turn-mark.js";
import { permitDialogKeys } from "./dialog-keys.js";
import { parseKeys } from "./key-names.js";
import { OpenDialog } from "./open-dialog.js";
import type { PaneControl } from "./pane-control.js";
import { permitShell, requireRule } from "./policy.js";
import { type NudgeRequest, type Outcome, refusal } from "./request.js";

const KEY_GAP_MS = 100;
/** These cycle Claude Code and Gemini CLI into modes that approve by themselves. */
const MODE_KEYS = /^(?:BTab|C-y|M-m)$/;
const HARMLESS_KEYS = /^(?:Escape|C-c|C-l|Up|Down|Left|Right|PageUp|PageDown)$/;

/** The whole sequence is judged before its first key, and what is left of it again before each later one. */
export async function sendKeys(control: PaneControl, request: NudgeRequest): Promise<Outcome> {
  const keys = parseKeys(request.keys ?? "");
  const { first } = control;
  const dialog =
    first.verdict.dialog || request.dialog_id !== undefined ? new OpenDialog(control, request.dialog_id) : undefined;
  await dialog?.settle();
  for (const [index, key] of keys.entries()) {
    if (index > 0) {
      await control.pause(KEY_GAP_MS);
      if (first.program.role === "agent") await control.look();
    }
    if (dialog) {
      permitDialogKeys(keys.slice(index), dialog.current, control.context);
      await dialog.press(key);
      continue;
    }
    if (control.now.verdict.dialog)
      throw refusal("dialog_open", `a dialog has opened in ${first.pane.id}.`, "Check the pane.");
    if (index === 0 || first.program.role === "agent") permitKeys(keys.slice(index), control, request);
    if (key === "Enter" && control.now.verdict.draft && first.program.role === "agent")
      await markTurnStart(control.now, control.context);
    await control.send({ key });
  }
  const before = control.now.snapshot.screen;
  await control.until(({ snapshot, verdict }) => snapshot.screen !== before && verdict.state !== "unknown", 1000);
  const closed = dialog && control.now.verdict.state !== "unknown" && control.now.verdict.dialog?.id !== dialog.id;
  return { outcome: closed ? "answered" : "sent" };
}

function permitKeys(keys: readonly string[], control: PaneControl, { allow_shell }: NudgeRequest): void {
  const { context, now } = control;
  const lines = linesTyped(keys, now);
  if (now.program.role !== "agent") {
    permitShell(now, lines.join("\n"), allow_shell, context);
    return;
  }
  const modeKey = keys.find((key) => MODE_KEYS.test(key));
  if (modeKey)
    requireRule("allow_always", `${modeKey} can switch the agent to a mode that approves by itself`, context);
  const blind = now.verdict.state === "unknown" ? keys.find((key) => !HARMLESS_KEYS.test(key)) : undefined;
  if (blind) requireRule("unreadable", `the screen is not recognised, so ${blind} could approve anything`, context);
  for (const line of lines) {
    if (now.verdict.mode === "shell" || line.trimStart().startsWith("!")) permitShell(now, line, allow_shell, context);
    else if (line.trimStart().startsWith("/"))
      throw refusal("unsafe_text", "these keys would run a slash command.", "Use command.");
  }
}

/** The lines that these keys would submit, as far as can be told. */
function linesTyped(keys: readonly string[], { verdict }: Inspection): string[] {
  const typed = keys.map((key) =>
    key === "Enter" || key === "C-j" ? "\0" : key === "Space" ? " " : [...key].length === 1 ? key : "",
  );
  return `${verdict.draft ?? ""}${typed.join("")}`.split("\0").slice(0, -1);
}
