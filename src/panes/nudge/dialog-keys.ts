import type { Effect } from "../../agents/kit/screen-reading.js";
import { refusal } from "../../text/errors.js";
import { changesPermissions } from "../dialog/effect.js";
import { canDismiss } from "./choose.js";
import type { SeenDialog } from "./guard.js";
import type { PaneControl } from "./pane-control.js";

const PAGE_KEYS = ["PageUp", "PageDown"];

/** Works out what raw keys would do in a dialog, and puts that to the policy. A key of unknown effect counts as the widest grant. */
export function permitDialogKeys(keys: readonly string[], dialog: SeenDialog, control: PaneControl): void {
  if (mayGrant(dialog)) permitDecidingKeys(keys, dialog, control);
  else permitAnsweringKeys(keys, dialog, control);
}

/** In a question, a login or a plain menu, every choice is only an answer. */
function permitAnsweringKeys(keys: readonly string[], dialog: SeenDialog, control: PaneControl): void {
  const { completion, kind, options, subject } = dialog.parsed;
  const acting = keys.find((key) => !/^(?:Escape|C-c|BSpace)$/.test(key));
  if (acting && completion)
    throw refusal("unsafe_text", `${acting} could run the highlighted command.`, "Dismiss the list, then use command.");
  const choosing = keys.find((key) => /^(?:Enter|Space|C-j|\d)$/.test(key));
  if (choosing && kind === "menu" && options.length === 0) {
    control.guard.requireSetting(
      "unreadable",
      `the menu's options are not recognised, so ${choosing} could choose anything`,
    );
  }
  const widens =
    keys.some((key) => widensPermissions(key, control)) || (choosing && kind === "menu" && changesPermissions(subject));
  control.guard.permitAnswer(widens ? "allow_always" : acting ? "other" : "deny", keys.join(" "), dialog, control.now);
}

function permitDecidingKeys(keys: readonly string[], dialog: SeenDialog, control: PaneControl): void {
  const { parsed, shown } = dialog;
  const [back, forth] = parsed.choice === "horizontal" ? ["Left", "Right"] : ["Up", "Down"];
  let selected = shown.options.findIndex((option) => option.selected);
  for (const [index, key] of keys.entries()) {
    if ([...PAGE_KEYS, ...(control.now.driver?.keys.view ?? [])].includes(key)) continue;
    if (key === back || key === forth) {
      // Some lists wrap around and some stop, so past either end the selection is unknown.
      selected = shown.options[selected] ? selected + (key === forth ? 1 : -1) : -1;
      continue;
    }
    const { effect, label } = meaningOf(key, selected, dialog);
    control.guard.permitAnswer(effect, label, dialog, control.now);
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

/** Whether a key can switch the agent to a mode that approves by itself. With no parser, Shift-Tab is taken to. */
export function widensPermissions(key: string, { now }: PaneControl): boolean {
  return (now.driver?.keys.widen ?? ["BTab", "C-y"]).includes(key);
}

/** Whether a key may answer a dialog, as one that only moves or shows more cannot. */
export function mayDecide(key: string, dialog: SeenDialog, { now }: PaneControl): boolean {
  const passes = ["Up", "Down", "Left", "Right", ...PAGE_KEYS, ...(now.driver?.keys.view ?? [])].includes(key);
  return !passes && mayGrant(dialog);
}

function mayGrant({ parsed, shown }: SeenDialog): boolean {
  return (
    ["permission", "plan", "trust"].includes(parsed.kind) ||
    shown.options.some(({ effect }) => effect.startsWith("allow"))
  );
}
