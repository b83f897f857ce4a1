import { unspaced } from "../../agents/kit/rows.js";
import type { Effect, ParsedDialog, ParsedOption } from "../../agents/kit/screen-reading.js";
import { secondsAfter } from "../../agents/kit/turn-error.js";
import type { Assessment } from "../../policy/action.js";
import { clip, sha256 } from "../../text/format.js";
import { masksShellSyntax, redact } from "../../text/redact.js";
import { effectOf } from "./effect.js";
import type { Judgement } from "./judge.js";

export interface Dialog {
  /** Stays the same while the cursor moves, and differs for another subject or other options. */
  id: string;
  subject: string;
  action?: ParsedDialog["action"];
  detail?: string | undefined;
  /** Part of the command, path, diff, plan or grant cannot be read, or may be hidden by a mask. */
  truncated: boolean;
  risk: Assessment["level"];
  risk_reason?: string | undefined;
  /** It is known to be everyday work, and can be read in full. */
  routine: boolean;
  multi_select?: true | undefined;
  more_options?: true | undefined;
  /** The dialog says that it will answer itself after this long. */
  resolves_in_seconds?: number | undefined;
  options: DialogOption[];
}

export interface DialogOption {
  label: string;
  description?: string | undefined;
  selected: boolean;
  checked?: boolean | undefined;
  effect: Effect;
  /** The keys that choose it from the present selection. Empty when the screen does not show the way. */
  keys: string;
  /** True when `keys` is the whole answer; false when free text and Enter must follow. */
  raw: boolean;
}

/** A longer diff or plan cannot be read by a caller, so it counts as cut off. */
const MAX_DETAIL_CHARS = 100_000;
const COUNTDOWN = /auto-?\w+ in(?= \d)/i;

export function describeDialog(dialog: ParsedDialog, { action, place, assessment }: Judgement): Dialog {
  const { level, reason, routine } = assessment;
  // Whoever approves must know of these, and the agent's dialog may show neither.
  const folders = ((action.kind === "command" || action.kind === "grant") && action.folders) || [];
  const elsewhere = folders.some((folder) => folder !== place.cwd) && `It runs in ${folders.join(" or ")}.`;
  const caveat = action.caveat && `This is something that ${action.caveat}.`;
  const detail = [elsewhere, caveat, dialog.detail, dialog.form].filter(Boolean).join("\n");
  const truncated =
    detail.length > MAX_DETAIL_CHARS ||
    dialog.truncated === true ||
    (dialog.action === "command" && masksShellSyntax(dialog.subject));
  return {
    id: dialogId(dialog),
    subject: dialog.subject,
    action: dialog.action,
    detail: detail ? clip(redact(detail), MAX_DETAIL_CHARS) : undefined,
    truncated,
    risk: level === "low" && truncated && dialog.kind === "permission" ? "medium" : level,
    risk_reason: level === "high" ? reason : undefined,
    routine: routine && !truncated,
    multi_select: isMultiSelect(dialog) || undefined,
    more_options: dialog.scrolls || undefined,
    resolves_in_seconds: secondsAfter(COUNTDOWN, dialog.hints),
    options: dialog.options.map((option) => ({
      label: option.label,
      description: option.description,
      selected: option.selected,
      checked: option.checked,
      effect: effectOf(option, dialog),
      keys: keysFor(option, dialog)?.join(" ") ?? "",
      raw: !option.field,
    })),
  };
}

export function isMultiSelect({ options }: ParsedDialog): boolean {
  return options.some(({ checked }) => checked !== undefined);
}

/** Undefined when the option is chosen by moving to it and the screen does not show where the selection is. */
export function keysFor(option: ParsedOption, dialog: ParsedDialog): string[] | undefined {
  const first = dialog.firstKey ? [dialog.firstKey] : [];
  if (option.keys) return [...first, ...option.keys];
  const { number, field } = option;
  if (dialog.choice === "digit" && number !== undefined && number <= 9 && !field) return [...first, String(number)];
  const from = dialog.options.findIndex(({ selected }) => selected);
  if (from < 0) return dialog.firstKey ? first : undefined;
  const distance = dialog.options.indexOf(option) - from;
  const [back, forth] = dialog.choice === "horizontal" ? ["Left", "Right"] : ["Up", "Down"];
  const moves = Array<string>(Math.abs(distance)).fill(distance < 0 ? back : forth);
  const last = field ? field.openKey : (dialog.toggleKey ?? "Enter");
  return [...first, ...moves, ...(last ? [last] : [])];
}

export function dialogId({ kind, subject, identity = subject, detail = "", options, scrolls }: ParsedDialog): string {
  // Scrolling shows other options, and typing replaces a field's label; neither makes it another dialog.
  const labels = scrolls ? [] : options.map(({ label, field }) => (field ? "" : label));
  return sha256(unspaced([kind, identity, detail, ...labels].join("\0"))).slice(0, 10);
}
