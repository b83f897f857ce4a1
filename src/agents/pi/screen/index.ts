// pi 1.10.0. Its input and its dialogs stand between the same two rules, and the input has no prompt sign.
import {
  BLANK_ROW,
  hasStyle,
  indentOf,
  indexOfColumn,
  isBlank,
  paragraphs,
  prose,
  type Row,
  styleAt,
  verbatim,
} from "../../kit/rows.js";
import type { ScreenDriver } from "../../kit/screen-driver.js";
import { type ScreenReading, undecidable, unrecognised } from "../../kit/screen-reading.js";
import { isShellPrompt } from "../../kit/shell-prompt.js";
import { isRed } from "../../kit/style.js";
import { secondsAfter, turnErrorOf } from "../../kit/turn-error.js";
import { POINTER, readClipped, readDialog } from "./dialog.js";

const RULE = /^─{8,}(?: [↑↓] \d+ more ─*)?$|^─{2,} \S.*─$|^── [\u2801-\u28ff] /;
const USAGE = /(?:(\d+(?:\.\d+)?)%|\?)\/[\d.]+[kM]\b/;
const SPINNER = /^[─ ]*[\u2801-\u28ff] (.*)/;

export const screen: ScreenDriver = {
  read: readScreen,
  paint: { pointer: "", side: "│" },
  signature: /^(?:[↑↓RW$][\d.]+[kM]? )*(?:\(sub\) )?(?:[\d.]+%|\?)\/[\d.]+[kM](?: |$)|This allows pi to load/m,
  labels: { allow_once: /^(?:yes|allow once)$/i, deny: /^block$/i },
  keys: { clearDraft: "C-c", interrupt: ["Escape"], widen: [], view: [] },
  spaceAfterCommand: true,
  pasteLabel: /^\[paste #\d+ [^\]]*\]$/,
  approvalRows: [" ↑↓ navigate", " → Yes"],
};

function readScreen(rows: readonly Row[]): ScreenReading {
  const bottom = rows.findLastIndex(({ text }) => RULE.test(text));
  const below = rows.slice(bottom + 1);
  if (bottom < 0 || below.some(({ text }) => !USAGE.test(text) && isShellPrompt(text))) return unrecognised();
  // A dialog that is taller than the pane loses its end, with the lower rule, and pushes the footer down.
  const footer = below.findIndex((row) => indentOf(row) === 0);
  const clipped = below.slice(0, Math.max(0, footer));
  if (isBlank(below[0] ?? BLANK_ROW) && !clipped.every(isBlank))
    return readDialog(clipped, false) ?? readClipped(clipped);
  // A rule that someone typed is narrower than the pane.
  const width = rows[bottom]?.text.length ?? 0;
  const top = rows.findLastIndex(
    ({ text }, at) => at < bottom && RULE.test(text) && indexOfColumn(text, width - 1) < text.length,
  );
  const inside = rows.slice(top + 1, bottom);
  // Typed text is plain and holds a drawn cursor, so a draft that quotes a dialog is still a draft.
  const styled = inside.some(({ text, runs }) =>
    runs.some(
      ({ from, style }, at) => (style.foreground || style.bold) && /\S/.test(text.slice(from, runs[at + 1]?.from)),
    ),
  );
  const typed = !styled && inside.some(({ runs }) => runs.some(({ style }) => style.inverse));
  const dialog = typed ? undefined : readDialog(inside, top < 0);
  if (dialog) return dialog;
  if (top < 0 || inside.length === 0) return unrecognised();
  if (styled || (!typed && inside.some(({ text }) => POINTER.test(text))))
    return undecidable("An extension or a menu has taken the place of the input.");

  const draft = verbatim(inside).trim() || undefined;
  const percent = USAGE.exec(prose(below))?.[1];
  return {
    ...readTurn(rows.slice(0, top), rows[top] ?? BLANK_ROW),
    draft,
    highlighted: draft && below.map(({ text }) => /^ ?[→❯›▸] (\S+)/.exec(text)?.[1]).find(Boolean),
    contextPercent: percent === undefined ? undefined : Math.round(Number(percent)),
  };
}

function readTurn(transcript: readonly Row[], rule: Row): ScreenReading {
  const entries = paragraphs(transcript);
  // Earlier releases drew the status above the rule, where an extension may put rows of its own after it.
  const spinning = [rule, ...entries.slice(-3).flatMap((entry) => entry.slice(0, 1))].find(
    (row) => SPINNER.test(row.text) && (row === rule || /^ \S \S/.test(row.text)),
  );
  const status = SPINNER.exec(spinning?.text ?? "")?.[1]?.replace(/ ?─.*/, "");
  if (status?.startsWith("Retrying")) {
    const error = turnErrorOf(entries.slice(-4).map(errorIn).findLast(Boolean) ?? status, true);
    const retryInSeconds = secondsAfter(/Retrying(?: \S+)? in/, status);
    return {
      state: "error",
      error: { ...error, retryInSeconds },
      reasoning: "The status counts down to a retry.",
      transcript,
    };
  }
  if (status !== undefined)
    return { state: "working", activity: status, reasoning: "A spinner is above the input.", transcript };
  const message = errorIn(entries.at(-1) ?? []);
  if (message && !message.endsWith("Retry cancelled"))
    return {
      state: "error",
      error: turnErrorOf(message, false),
      reasoning: "The last turn ended in an error.",
      transcript,
    };
  return { state: "idle", reasoning: "The input is open, with no spinner.", transcript };
}

function errorIn(entry: readonly Row[]): string | undefined {
  const [first = BLANK_ROW] = entry;
  const isError = /^ ?Error: /.test(first.text) && (hasStyle(first) ? isRed(styleAt(first, 2).foreground) : true);
  return isError ? prose(entry).replace(/ If this looks like a pi bug.*/, "") : undefined;
}
