import type { Effect, ParsedDialog, ParsedOption } from "../../agents/kit/screen-reading.js";
import { refusal } from "../../text/errors.js";
import { clip } from "../../text/format.js";
import { effectOf } from "../dialog/effect.js";

const MEANINGS: readonly [RegExp, Effect][] = [
  [/^(?:allow ?once|approve(?: once)?|allow|accept|yes|once)$/, "allow_once"],
  [/^(?:allow ?always|always(?: allow)?)$/, "allow_always"],
  [/^(?:deny|reject|decline|no)$/, "deny"],
];

const STANDING = /future|always|never|again\b(?! next)/i;

/** By whole label, then by meaning, then by the start of one label. Never by position: the numbers move between dialogs. */
export function findOption(wanted: string, dialog: ParsedDialog): ParsedOption | undefined {
  const name = normal(wanted);
  const { options } = dialog;
  const effect = MEANINGS.find(([pattern]) => pattern.test(name))?.[1];
  // "No, and block this host in the future" is a denial too, but a standing one.
  const meant = options.filter(
    (option) => effectOf(option, dialog) === effect && !(effect === "deny" && STANDING.test(option.label)),
  );
  const grants = options.some((option) => effectOf(option, dialog).startsWith("allow"));
  const searches = [
    options.filter(({ label }) => label === wanted),
    options.filter(({ label }) => name !== "" && normal(label) === name),
    effect === "allow_always" ? meant : meant.slice(0, 1),
    // "yes" means once. It must not slip into "Yes, I trust this folder" as the start of a label.
    (effect && grants) || /^\d*$/.test(name)
      ? []
      : options.filter(({ label }) => `${normal(label)} `.startsWith(`${name} `)),
  ];
  const matches = searches.find((found) => found.length > 0) ?? [];
  if (matches.length > 1)
    throw refusal("ambiguous", `"${wanted}" fits several options: ${listOf(matches)}.`, "Give one whole label.");
  return matches[0];
}

export function noSuchOption(wanted: string, dialog: ParsedDialog): Error {
  const offered =
    dialog.options.length > 0 ? `Give a label, not a number: ${listOf(dialog.options)}.` : "It has none; use keys.";
  return refusal(
    "no_such_option",
    `the dialog has no option "${clip(wanted, 200)}".`,
    offered + (canDismiss(dialog) ? ' "dismiss" closes it.' : ""),
  );
}

/** Whether to press Escape: on "dismiss", and on "deny" where no option says no. */
export function meansDismiss(wanted: string, dialog: ParsedDialog): boolean {
  return /^(?:dismiss|deny|reject|decline|cancel)$/.test(normal(wanted)) && canDismiss(dialog);
}

/** In some prompts Escape confirms, so the dialog's own legend must say that it backs out. */
export function canDismiss({ hints }: ParsedDialog): boolean {
  return /(?<!\/)\besc (?:to )?(?:cancel|(?:go )?back|close|dismiss|reject|interrupt|exit)|\(esc\)| esc$/i.test(hints);
}

function listOf(options: readonly ParsedOption[]): string {
  return options.map(({ label }) => JSON.stringify(label)).join(", ");
}

function normal(label: string): string {
  return label
    .toLowerCase()
    .replace(/\(esc\)$|['’]/g, "")
    .replace(/[^\p{L}\p{N}+#]+/gu, " ")
    .trim();
}
