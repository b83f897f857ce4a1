import type { Effect } from "../../agents/kit/screen-reading.js";
import type { Context } from "../../core/context.js";
import { changesPermissions } from "../dialog/effect.js";
import { canDismiss } from "./choose.js";
import { permitEffect, requireRule, type SeenDialog } from "./policy.js";
import { refusal } from "./request.js";

/** Keys that only show more: Claude Code's stash, OpenCode's full screen, Codex's and Gemini CLI's expansion. */
const VIEW_KEYS = /^(?:C-s|C-f|C-a|C-o|PageUp|PageDown)$/;

/** Works out what raw keys would do in a dialog, and puts that to the policy. A key of unknown effect counts as the widest grant. */
export function permitDialogKeys(keys: readonly string[], dialog: SeenDialog, context: Context): void {
  const { parsed, shown } = dialog;
  const decides =
    ["permission", "plan", "trust"].includes(parsed.kind) ||
    shown.options.some(({ effect }) => effect.startsWith("allow"));
  if (decides) permitDecidingKeys(keys, dialog, context);
  else permitAnsweringKeys(keys, dialog, context);
}

/** In a question, a login or a plain menu, every choice is only an answer. */
function permitAnsweringKeys(keys: readonly string[], dialog: SeenDialog, context: Context): void {
  const { completion, kind, options, subject } = dialog.parsed;
  const acting = keys.find((key) => !/^(?:Escape|C-c|BSpace)$/.test(key));
  if (acting && completion)
    throw refusal("unsafe_text", `${acting} could run the highlighted command.`, "Dismiss the list, then use command.");
  const choosing = keys.find((key) => /^(?:Enter|Space|C-j|\d)$/.test(key));
  if (choosing && kind === "menu" && options.length === 0) {
    requireRule("unreadable", `the menu's options are not recognised, so ${choosing} could choose anything`, context);
  }
  const widens =
    keys.some((key) => /^(?:BTab|C-y)$/.test(key)) || (choosing && kind === "menu" && changesPermissions(subject));
  permitEffect(widens ? "allow_always" : acting ? "other" : "deny", keys.join(" "), dialog, context);
}

function permitDecidingKeys(keys: readonly string[], dialog: SeenDialog, context: Context): void {
  const { parsed, shown } = dialog;
  const [back, forth] = parsed.choice === "horizontal" ? ["Left", "Right"] : ["Up", "Down"];
  let selected = shown.options.findIndex((option) => option.selected);
  for (const [index, key] of keys.entries()) {
    if (VIEW_KEYS.test(key)) continue;
    if (key === back || key === forth) {
      // Some lists wrap around and some stop, so past either end the selection is unknown.
      selected = shown.options[selected] ? selected + (key === forth ? 1 : -1) : -1;
      continue;
    }
    const { effect, label } = meaningOf(key, selected, dialog);
    permitEffect(effect, label, dialog, context);
    if (index < keys.length - 1) {
      throw refusal(
        "unsafe_keys",
        `${key} may answer the dialog, and the keys after it would land in whatever comes next.`,
        "Send them separately, or use option.",
      );
    }
  }
}

function meaningOf(key: string, selected: number, { parsed, shown }: SeenDialog): { effect: Effect; label: string } {
  const at = parsed.options.findIndex((option, index) =>
    key === "Enter" || key === "Space" ? index === selected : key === option.hotkey || key === String(option.number),
  );
  const option = shown.options[at];
  if (option) return { effect: option.effect, label: `${key} ("${option.label}")` };
  if ((key === "Escape" && (canDismiss(parsed) || parsed.kind !== "menu")) || key === "C-c" || key === "n")
    return { effect: "deny", label: key };
  if (key === "y" && shown.options.some(({ effect }) => effect === "allow_once"))
    return { effect: "allow_once", label: key };
  return { effect: "allow_always", label: `${key} has no known effect in this dialog, so at worst it` };
}
