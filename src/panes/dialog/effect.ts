import { isConsent, isRefusal } from "../../agents/kit/labels.js";
import type { ScreenDriver } from "../../agents/kit/screen-driver.js";
import type { Effect, ParsedDialog, ParsedOption } from "../../agents/kit/screen-reading.js";

/** What the choices of a menu can set off, once. Each reason completes "something that ...". */
const MENU_ACTS: readonly [RegExp, string][] = [
  [/^update now|^upgrade now|\bruns `/i, "installs software for the whole machine"],
  [/\bcredits?\b|overage|extra usage|add funds|\b(?:buy|purchase|subscribe|upgrade)\b/i, "spends money"],
  [/\b(?:revert|restore (?:the )?code|discard|reset|delete|remove|erase)\b/i, "discards work or data"],
];
const WIDENS =
  /full access|approve for me|bypass|yolo|auto[- ]?(?:approve|accept|mode|run)|always allow|^trust|^(?:\w+,? (?:and )?)?(?:enable|turn on|load|install)\b/i;

/** The dialog with the effect of each label that its agent is known to use. */
export function withKnownEffects(dialog: ParsedDialog, labels: ScreenDriver["labels"] = {}): ParsedDialog {
  if (dialog.kind !== "permission" && dialog.kind !== "plan") return dialog;
  const known = (["deny", "other", "allow_once"] as const).filter((effect) => labels[effect]);
  const options = dialog.options.map((option) => ({
    ...option,
    effect: option.effect ?? known.find((effect) => labels[effect]?.test(option.label)),
  }));
  return { ...dialog, options };
}

/** What choosing an option grants. On an approval, a label that is neither known nor plainly a refusal grants the most. */
export function effectOf(option: ParsedOption, dialog: ParsedDialog): Effect {
  if (option.effect) return option.effect;
  // The model writes the answers to its own questions, and they change no permission.
  if (dialog.kind === "question" || dialog.kind === "login") return "other";
  if (dialog.kind === "menu") return menuEffect(option, dialog);
  return isRefusal(option.label) ? "deny" : "allow_always";
}

function menuEffect({ label }: ParsedOption, { subject }: ParsedDialog): Effect {
  if (isRefusal(label) || /^don['’]t show/i.test(label)) return "other";
  if (actOf(label)) return "allow_once";
  // A menu that is not known may ask for anything, so a yes to it counts as the widest grant.
  if (WIDENS.test(label) || (isConsent(label) && !/^(?:continue|run in)\b/i.test(label))) return "allow_always";
  return changesPermissions(subject) && !/read.only|\(current\)|ask for approval/i.test(label)
    ? "allow_always"
    : "other";
}

/** The gravest thing that a menu's options do, if any does more than choose. */
export function menuGrant(dialog: ParsedDialog): string | undefined {
  const granting = dialog.options.filter((option) => effectOf(option, dialog).startsWith("allow"));
  const act = granting.map(({ label }) => actOf(label)).find(Boolean);
  return act ?? (granting.length > 0 ? "changes what the agent may do" : undefined);
}

function actOf(label: string): string | undefined {
  return MENU_ACTS.find(([pattern]) => pattern.test(label))?.[1];
}

/** Whether a menu or a slash command of this name can widen what the agent may do. */
export function changesPermissions(name: string): boolean {
  return /permission|approv|sandbox|trust|hooks|yolo|auto[- ]mode|add-dir|director(?:y|ies)|allowed-tools|allow-all|polic(?:y|ies)|settings|config|full access/i.test(
    name,
  );
}
