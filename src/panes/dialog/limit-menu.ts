import type { ParsedDialog, TurnError } from "../../agents/kit/screen-reading.js";

/** Seen in Codex 0.177.3 and Gemini CLI 0.72.0. Claude Code 2.1.358 only asks "What do you want to do?". */
const HEADING = /^(?:usage limit reached|approaching rate limits|you['’]ve reached your .{0,30}limit)/i;
const OFFER = /wait for (?:the )?limit|^upgrade\b|^add funds|extra usage|usage credits|more usage/i;

/** The whole labels that close such a menu, and buy and change nothing. The first that is offered is taken. */
const CLOSING = [
  /^stop and wait for (?:the )?limit to reset$/i,
  /^stop(?: - abort request)?$/i,
  /^keep current model$/i,
  /^(?:no|not now|cancel)(?: \(\w+\))*$/i,
];

/** Marks the menu that a limit has opened. `error` is what the agent's parser has read in it. */
export function withLimitMenu(dialog: ParsedDialog, error: TurnError | undefined): ParsedDialog {
  const { kind, subject, options } = dialog;
  if (kind !== "menu") return dialog;
  const wait = CLOSING.map((known) => options.find(({ label }) => known.test(label))).find(Boolean);
  const stopsOrBuys = /^stop\b/i.test(wait?.label ?? "") && options.some(({ label }) => OFFER.test(label));
  if (!wait || !(error || stopsOrBuys || HEADING.test(subject))) return dialog;
  return {
    ...dialog,
    limitMenu: { wait: wait.label },
    options: options.map((option) => (option === wait ? { ...option, effect: "other" } : option)),
  };
}
