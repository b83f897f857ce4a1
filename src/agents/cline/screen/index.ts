// Cline 3.0.76.
import {
  BLANK_ROW,
  hasStyle,
  indentOf,
  prose,
  type Row,
  sliceRow,
  splitBefore,
  styleAt,
  verbatim,
} from "../../kit/rows.js";
import type { ScreenDriver } from "../../kit/screen-driver.js";
import { type ScreenReading, undecidable, unrecognised } from "../../kit/screen-reading.js";
import type { Snapshot } from "../../kit/snapshot.js";
import { isRed } from "../../kit/style.js";
import { turnErrorOf } from "../../kit/turn-error.js";
import { readDialog } from "./dialog.js";
import { readPopup } from "./popup.js";

const RULE = /^ *─{8,}$/;
const PLACEHOLDER = /^(?:Ask anything(?:\.{3}|…)|What can I do for you\?|Plan something(?:\.{3}|…))$/;
const SPINNER = /^ ?[\u2801-\u28ff] /;
const SCROLL_BAR = / *[█▄▀]$/;

export const screen: ScreenDriver = {
  read: readScreen,
  paint: { pointer: "", side: "│" },
  signature: /[○●] Plan [○●] Act\b|Auto-approve all (?:en|dis)abled/,
  labels: { allow_once: /^approve$/i },
  // Tab leaves Plan mode.
  keys: { clearDraft: "C-c", interrupt: ["Escape"], widen: ["BTab", "Tab"], view: [] },
  spaceAfterCommand: true,
  pasteLabel: /^\[.{0,200}Pasted\s+\+\d+\s+lines\]$/s,
  approvalRows: [" Cline needs permission", " Approve tool call"],
};

interface InputBox {
  top: number;
  bottom: number;
  indent: number;
}

function readScreen(rows: readonly Row[], snapshot: Snapshot): ScreenReading {
  const box = inputBox(rows);
  const { cursor } = snapshot;
  const focused = box && cursor && cursor.visible !== false && cursor.y > box.top && cursor.y < box.bottom;
  const popup = focused ? undefined : readPopup(rows, box !== undefined);
  if (popup) return popup;
  // A dialog takes the box's place. Only the first screen has an indented box, so any other such box is a quotation.
  const dialog = box?.indent === 0 ? undefined : readDialog(rows, snapshot);
  if (dialog || !box) return dialog ?? unrecognised();
  if (cursor && !focused) return undecidable("The input box does not have the keyboard, so something lies over it.");

  const typed = verbatim(rows.slice(box.top + 1, box.bottom).map((row) => sliceRow(row, box.indent + 2))).trim();
  const footer = prose(rows.slice(box.bottom + 1));
  const above = rows.slice(0, box.top).map((row) => ({ ...row, text: row.text.replace(SCROLL_BAR, "") }));
  const panelAt = /^ *╰/.test(above.at(-1)?.text ?? "") ? above.findLastIndex(({ text }) => /^ *╭/.test(text)) : -1;
  const panel = panelAt < 0 ? [] : above.splice(panelAt);
  const draft = typed === "" || PLACEHOLDER.test(typed) ? undefined : typed;
  return {
    ...readTurn(above, snapshot),
    draft,
    highlighted: draft && panel.map(({ text }) => /^ *│ [❯›>▸] (\S+)/.exec(text)?.[1]).find(Boolean),
    mode: /● Plan/.test(footer) ? "plan" : /Auto-approve all enabled/.test(footer) ? "auto-approve" : undefined,
  };
}

/** The last two rules of one indentation, with a prompt sign under the first. */
function inputBox(rows: readonly Row[]): InputBox | undefined {
  const bottom = rows.findLastIndex(({ text }) => RULE.test(text));
  const indent = indentOf(rows[bottom] ?? BLANK_ROW);
  const top = rows.findLastIndex((row, at) => at < bottom && RULE.test(row.text) && indentOf(row) === indent);
  return top >= 0 && /^[❯›»▸>](?: |$)/.test(rows[top + 1]?.text.slice(indent) ?? "")
    ? { top, bottom, indent }
    : undefined;
}

function readTurn(transcript: readonly Row[], { log }: Snapshot): ScreenReading {
  const spinning = transcript.findLast(({ text }) => SPINNER.test(text));
  if (spinning) {
    // A reply's own first row holds the spinner while it streams, and is no status.
    const activity = /^ ?\S (Thinking\b.*|\w+\(.*)/.exec(spinning.text)?.[1];
    return { state: "working", activity, reasoning: "A spinner turns in the conversation.", transcript };
  }
  const last = splitBefore(transcript, ({ text }) => /^ ?[^\s\w] |^ x /.test(text)).at(-1) ?? [];
  const [first = BLANK_ROW] = last;
  if (/^ ?\S Error: /.test(first.text) && (!hasStyle(first) || isRed(styleAt(first, 4).foreground))) {
    const error = turnErrorOf(prose(last).slice(2), false);
    return { state: "error", error, reasoning: "The last turn ended in an error.", transcript };
  }
  const boxed = /^ ?\S ╭─/.test(first.text)
    ? prose(last)
        .slice(2)
        .replace(/[╭╮╰╯│─]/g, "")
        .trim()
    : "";
  if (/^[\w ]{0,30} limit reached/i.test(boxed))
    return {
      state: "error",
      error: turnErrorOf(boxed, false),
      reasoning: "The last turn ended at a limit.",
      transcript,
    };
  return {
    state: "idle",
    reasoning: "The input box is open, with no spinner.",
    // A reply that is taller than the pane pushes its spinner out of sight.
    tentative: log?.running !== false && transcript.some((row) => indentOf(row) <= 3),
    transcript,
  };
}
