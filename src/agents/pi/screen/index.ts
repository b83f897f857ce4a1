// pi 1.10.0. Its input and its dialogs stand between the same two rules, and the input has no prompt sign.
import { BLANK_ROW, hasStyle, paragraphs, prose, type Row, styleAt, verbatim } from "../../kit/rows.js";
import type { ScreenDriver } from "../../kit/screen-driver.js";
import { type ScreenReading, undecidable, unrecognised } from "../../kit/screen-reading.js";
import { isShellPrompt } from "../../kit/shell-prompt.js";
import { isRed } from "../../kit/style.js";
import { secondsAfter, turnErrorOf } from "../../kit/turn-error.js";
import { readDialog } from "./dialog.js";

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
  // A rule that someone typed is narrower than the pane.
  const width = rows[bottom]?.text.length ?? 0;
  const top = rows.findLastIndex(
    ({ text }, at) => at < bottom && RULE.test(text) && (text.length >= width || SPINNER.test(text)),
  );
  const inside = rows.slice(top + 1, bottom);
  // Typed text has no colour, so a draft that quotes a dialog is still a draft.
  const coloured = inside.some((row) => styleAt(row, row.text.search(/\S/)).foreground !== "" && /\S/.test(row.text));
  const dialog = coloured || !rows.some(hasStyle) ? readDialog(inside, top < 0) : undefined;
  if (dialog) return dialog;
  if (top < 0 || inside.length === 0) return unrecognised();
  if (coloured) return undecidable("An extension or a menu has taken the place of the input.");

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
