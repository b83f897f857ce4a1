// Copilot CLI 1.0.102.
import { isDialogLegend } from "../../kit/legend.js";
import { prose, type Row, sliceRow, splitBefore } from "../../kit/rows.js";
import { findRuledInput, type RuledInput } from "../../kit/ruled-input.js";
import type { ScreenDriver } from "../../kit/screen-driver.js";
import { type ScreenReading, undecidable, unrecognised } from "../../kit/screen-reading.js";
import type { Snapshot } from "../../kit/snapshot.js";
import { turnErrorOf } from "../../kit/turn-error.js";
import { readDialog } from "./dialog.js";
import { readForm } from "./form.js";
import { readPicker } from "./picker.js";

const PLACEHOLDER = /^(?:Execute shell command$|(?:Type|Enter) @ to mention|Describe a task to get started)/;
const SPINS = /^ ?[●◉◎○∙·•\u2801-\u28ff] /;
const STOPS = /\besc\b.{0,12}\b(?:interrupt|cancel|stop|edit prompt)/i;
/** The same cross marks a tool call that failed, which the model then hears of. */
const MODEL_ERROR =
  /^✗ (?:[45]\d\d\b|Authenticat|Authoriz|Failed to get|(?:Execution|Model call|Request) failed|Sorry, you|You(?:['’]ve| have)|Quota|.{0,40}\brate.limit)/i;

export const screen: ScreenDriver = {
  read: readScreen,
  paint: { pointer: "❯", side: "│" },
  signature:
    /^ ← open sidebar · |^ \w+ · Manual Approval|^ \S Working\b.*esc esc |^ Copilot needs info|^│ .*tell Copilot what/m,
  labels: {
    allow_once: /^(?:yes|accept plan and continue in interactive execution mode \(manual approval\b.*)$/i,
    deny: /^exit to interactive execution mode without running the plan \(manual approval\b/i,
  },
  // Ctrl-U would clear only the last line.
  keys: { clearDraft: "C-c", interrupt: ["Escape", "Escape"], widen: ["BTab"], view: [] },
  spaceAfterCommand: true,
  pasteLabel: /^\[(?:Paste #\d+|Saved pasted content)[^\]]*\]$/,
  approvalRows: ["│ Do you want to ", "│ Plan Ready for Review"],
};

function readScreen(shown: readonly Row[], snapshot: Snapshot): ScreenReading {
  const rows = shown.map((row) => (/^(?!│).*│$/.test(row.text) ? sliceRow(row, 0, -1) : row));
  // A form's own field looks like the input box.
  const form = readForm(rows, snapshot);
  if (form) return form;
  const input = findRuledInput(rows, snapshot);
  if (!input || input.below.some((row) => /^ ?[│╰]/.test(row.text)))
    return readDialog(rows) ?? readPicker(rows) ?? unrecognised();
  const footer = prose(input.below);
  // The box in which a question is answered has no status row.
  if (!footer || (!SPINS.test(footer) && /\benter\b/i.test(footer) && isDialogLegend(footer)))
    return undecidable("An input box is on screen, but not the status row that belongs to it.");
  const draft = (!PLACEHOLDER.test(input.text) && input.text) || undefined;
  const mode = input.sign === "!" ? "shell" : /(?:^|· )(plan|autopilot)\b/i.exec(footer)?.[1]?.toLowerCase();
  const highlighted = /^│ ❯ (\/\S+)/.exec(input.above.findLast(({ text }) => text.startsWith("│ ❯"))?.text ?? "")?.[1];
  return { ...readTurn(input), draft, mode, highlighted: draft && highlighted };
}

function readTurn({ above, below }: RuledInput): ScreenReading {
  const transcript = above.filter((row) => !/^ ?(?:[~/]|│)/.test(row.text));
  const status = below.find((row) => SPINS.test(row.text) || STOPS.test(row.text)) ?? olderStatus(transcript);
  const entries = splitBefore(transcript, (row) => /^ ?\S/.test(row.text)).map(prose);
  const last = entries.at(-1) ?? "";
  if (status && /^● Request failed .*Retrying/.test(last)) {
    const reasoning = "A turn runs, and its last request is being retried.";
    return { state: "error", error: turnErrorOf(last.slice(2), true), reasoning, transcript };
  }
  if (status) {
    const activity = status.text.replace(SPINS, "").split(/ ·| \(?esc\b| {2}/i, 1)[0];
    return { state: "working", activity, reasoning: "The status row shows a running turn.", transcript };
  }
  if (MODEL_ERROR.test(last)) {
    const reasoning = "The last turn ended in an error.";
    return { state: "error", error: turnErrorOf(last.slice(2), false), reasoning, transcript };
  }
  return { state: "idle", reasoning: "The input box is open, and the status row shows no turn.", transcript };
}

/** Earlier releases drew the status as the last thing above the box. */
function olderStatus(transcript: readonly Row[]): Row | undefined {
  const last = splitBefore(transcript, (row) => /^ ?\S/.test(row.text)).at(-1) ?? [];
  return SPINS.test(last[0]?.text ?? "") && /\(esc to cancel[^)]*\)$/i.test(prose(last.slice(0, 2)))
    ? last[0]
    : undefined;
}
