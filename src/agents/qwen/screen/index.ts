// Qwen Code 0.24.4.
import { dialogWithKeys } from "../../kit/genai/two-dialogs.js";
import { paragraphs, prose, type Row, sliceRow, splitBefore } from "../../kit/rows.js";
import { findRuledInput, type RuledInput } from "../../kit/ruled-input.js";
import type { ScreenDriver } from "../../kit/screen-driver.js";
import { type ScreenReading, undecidable, unrecognised } from "../../kit/screen-reading.js";
import type { Snapshot } from "../../kit/snapshot.js";
import { turnErrorOf } from "../../kit/turn-error.js";
import { hiddenDialog, readDialog } from "./dialog.js";

const PLACEHOLDER = /^(?:Type your message or @|Press '(?:i|Esc)' for)/;
/** Under tmux the spinner is made of full stops. */
const SPINNER = /^ {0,2}(?:\.{1,3}|[\u2801-\u28ff])(?: |$)/;
/** The same cross marks a slash command that failed. */
const MODEL_ERROR = /^✕\ufe0e? (?:\[API Error|.{0,30}\bquota\b|.*\(Press Ctrl\+Y to retry)/i;
/** Messages that wait for the turn's end stand between the spinner and the input box. */
const STATUS_PARAGRAPHS = 3;

export const screen: ScreenDriver = {
  read: readScreen,
  paint: { pointer: "›", side: "│" },
  signature: /^ {2}➜ \S+ · |^ {2}[\u2801-\u28ff] Waiting for user confirmation|allows Qwen Code to/m,
  titleSays: (title) =>
    /^[◐◑◒◓]/.test(title)
      ? "working"
      : title.startsWith("✳")
        ? "blocked"
        : title.startsWith("Qwen - ")
          ? "idle"
          : undefined,
  labels: {
    allow_once: /^yes(?:, allow once|, and manually approve edits|, restore previous mode \(default\))?$/i,
    other: /^modify with external editor/i,
  },
  // Ctrl-S shows hidden lines, but not what was clipped at the right.
  keys: { clearDraft: "C-c", interrupt: ["Escape"], widen: ["BTab"], view: ["C-s"] },
  // After a space it draws the command's arguments into the box, and offers its subcommands.
  spaceAfterCommand: false,
  approvalRows: ["  ⠏ Waiting for user confirmation"],
};

function readScreen(shown: readonly Row[], snapshot: Snapshot): ScreenReading {
  const rows = shown.map(withoutScrollbar);
  const input = findRuledInput(rows, snapshot);
  const dialog = readDialog(input?.below ?? rows);
  if (dialog) return dialogWithKeys(dialog, snapshot.title.startsWith("✳"));
  if (!input) return hiddenDialog(rows) ?? starting(rows) ?? unrecognised();
  const footer = prose(input.below);
  const draft = (!PLACEHOLDER.test(input.text) && input.text) || undefined;
  const named = /\b(plan|auto|yolo) mode|(auto-accept edits)/i.exec(footer);
  const used = /(\d+(?:\.\d+)?)% (?:context )?used/.exec(footer)?.[1];
  return {
    ...readTurn(input),
    draft,
    highlighted: draft?.startsWith("/") ? /(?:^| )> ([\w:-]+)/.exec(footer)?.[1] : undefined,
    mode: input.sign === "!" ? "shell" : (named?.[1] ?? named?.[2])?.toLowerCase(),
    contextPercent: used ? Math.round(Number(used)) : undefined,
  };
}

/** Its spinner is no turn, or the rest before a first prompt would pass for that turn's end. */
function starting(rows: readonly Row[]): ScreenReading | undefined {
  const spins = rows.some((row) => SPINNER.test(row.text) && /^\W+(?:Initializing|Connecting to MCP)/.test(row.text));
  return spins ? undecidable("The agent is still starting.") : undefined;
}

function withoutScrollbar(row: Row): Row {
  const bar = /(?:│ ?)?[│█]$/.exec(row.text.slice(-3));
  return bar ? sliceRow(row, 0, -bar[0].length) : row;
}

function readTurn({ above, below }: RuledInput): ScreenReading {
  const status = paragraphs(above)
    .slice(-STATUS_PARAGRAPHS)
    .map((block) => block.slice(block.findIndex((row) => SPINNER.test(row.text))))
    .findLast((block) => SPINNER.test(block[0]?.text ?? "") && /\besc\b/i.test(prose(block)));
  const runs = status !== undefined || /Enter to steer|Ctrl\+Q to queue/.test(prose(below));
  const transcript = status?.[0] ? above.slice(0, above.indexOf(status[0])) : above;
  const entries = splitBefore(transcript, (row) => /^ {0,2}\S/.test(row.text)).map(prose);
  const last = entries.findLast((entry) => !entry.startsWith("↻")) ?? "";
  const retrying = /^↻|^✕.*\(Retrying in /.test(entries.at(-1) ?? "");
  if (retrying || (!runs && MODEL_ERROR.test(last))) {
    const message = (last.startsWith("✕") ? last : (entries.at(-1) ?? "")).replace(/^\S+ | \(Press Ctrl\+Y.*/g, "");
    const reasoning = retrying
      ? "The conversation ends in a countdown to a retry."
      : "The last turn ended in an error.";
    return { state: "error", error: turnErrorOf(message, retrying), reasoning, transcript };
  }
  return runs
    ? { state: "working", reasoning: "A spinner or the footer shows a running turn.", transcript }
    : { state: "idle", reasoning: "The input box is open, with no spinner.", transcript };
}
