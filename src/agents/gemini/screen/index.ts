// Gemini CLI 0.72.0.

import { BLANK_ROW, indentOf, isBlank, prose, type Row, sliceRow, splitBefore, verbatim } from "../../kit/rows.js";
import type { ScreenDriver } from "../../kit/screen-driver.js";
import { blockedBy, type ScreenReading, unrecognised } from "../../kit/screen-reading.js";
import type { Snapshot } from "../../kit/snapshot.js";
import { turnErrorOf } from "../../kit/turn-error.js";
import { lastBox, readDialog } from "./dialog.js";

const PLACEHOLDER = /^ {1,2}(?:Type your (?:message|shell)|Press '(?:i|Esc)' for)/;
/** In a narrow pane "? for shortcuts" is drawn over the spinner. */
const STATUS_LINE = /^ ?[\u2801-\u28ff] |^ ?\S .*\(esc\b.*\d+s\)|^ ! Shell awaiting|^ ?\? for shortcuts.+/;

export const screen: ScreenDriver = {
  read: readScreen,
  paint: { pointer: "●", side: "│" },
  signature:
    /Type your message or @|workspace \(\/dir|no sandbox|^│ [● ] \d\. +(?:Allow once|Yes, (?:allow once|\w+ally accept))|│ Answer Questions/m,
  titleSays: (title) =>
    /^[✦⏲]/.test(title) ? "working" : title.startsWith("✋") ? "blocked" : title.startsWith("◇") ? "idle" : undefined,
  labels: {
    allow_once: /^(?:yes|(?:yes, )?allow once|yes, manually accept edits)$/i,
    other: /^modify with external editor/i,
  },
  keys: { clearDraft: "C-c", interrupt: ["Escape"], widen: ["BTab", "C-y"], view: ["C-o", "C-s"], expand: "C-o" },
  // With a final space it would run the command's first subcommand.
  spaceAfterCommand: false,
};

function readScreen(shown: readonly Row[], snapshot: Snapshot): ScreenReading {
  const rows = withBareInput(shown);
  const prompt = rows.findLastIndex((row) => /^ [>*!❯›»▸](?: |$)/.test(row.text));
  const rules = rows.flatMap((row, at) => (at < prompt && at >= prompt - 7 && row.text.startsWith("───") ? [at] : []));
  const [rule] = rules;
  // Past prompts look the same, but have no rule above them, and a message or a box follows.
  if (rule === undefined || rows.slice(prompt).some((row) => /^ ?[╭╰✦]/.test(row.text))) {
    return readDialog(shown, snapshot.title) ?? unrecognised();
  }
  const glyph = rows[prompt]?.text[1];
  const modeLine = prose(rows.slice(rule + 1, prompt));
  const mode =
    glyph === "!" ? "shell" : glyph === "*" ? "yolo" : /^(?:plan|auto-accept edits)/i.exec(modeLine)?.[0].toLowerCase();
  const draft = readDraft(rows, prompt, snapshot);
  // Completions are listed between the input box and the two rows of the footer.
  const [suggestion] = rows
    .slice(prompt + 1)
    .filter((row) => !isBlank(row) && !/^[▀─]/.test(row.text))
    .slice(0, -2);
  const highlighted = draft?.startsWith("/") ? /^ ([\w:-]+)(?: {2}|$)/.exec(suggestion?.text ?? "")?.[1] : undefined;
  const [, share, way] = /(\d+)% (?:context )?(left|used)/.exec(prose(rows.slice(prompt + 1))) ?? [];
  const contextPercent = share === undefined ? undefined : way === "left" ? 100 - Number(share) : Number(share);
  return { ...readTurn(rows.slice(0, rule)), draft, highlighted, mode, contextPercent };
}

/** Up to 0.30 the input stood in a box, or between two half blocks. This redraws it as it stands today. */
function withBareInput(rows: readonly Row[]): readonly Row[] {
  const top = rows.findLastIndex((row) => /^(?:╭─|▀{3})/.test(row.text));
  const bottom = rows.findIndex((row, at) => at > top && /^(?:╰─|▄{3})/.test(row.text));
  if (top < 0 || bottom < 0 || !/^│? [>*!](?: |$)/.test(rows[top + 1]?.text ?? "")) return rows;
  if (rows.slice(bottom + 1).some((row) => /^[✦ℹ✕─]|^ > /.test(row.text)) || rows.slice(bottom + 1).every(isBlank))
    return rows;
  return rows.map((row, at) => {
    if (at === top || at === bottom) return { ...row, text: at === top ? "───" : "" };
    return at > top && at < bottom && row.text.startsWith("│") ? sliceRow(row, 1, -1) : row;
  });
}

function readDraft(rows: readonly Row[], prompt: number, { cursor }: Snapshot): string | undefined {
  if (PLACEHOLDER.test((rows[prompt] ?? BLANK_ROW).text.slice(3))) return undefined;
  const continues = (at: number): boolean => {
    const row = rows[at];
    return row !== undefined && indentOf(row) >= 3 && (!isBlank(row) || at <= (cursor?.y ?? 0));
  };
  let end = prompt + 1;
  while (continues(end)) end++;
  return verbatim(rows.slice(prompt, end).map((row) => sliceRow(row, 3))).trim() || undefined;
}

function readTurn(above: readonly Row[]): ScreenReading {
  const status = prose(above.slice(-4).filter((row) => STATUS_LINE.test(row.text))).replace(/ ?\? for shortcuts$/, "");
  const transcript = above.filter((row) => !/\? for shortcuts$/.test(row.text));
  const box = lastBox(above.slice(-30))?.rows ?? [];
  if (/Shell awaiting/.test(status) || (/^⊶|^⊷/.test(box[0]?.text ?? "") && /to unfocus\)/.test(box[0]?.text ?? ""))) {
    const subject = box.findLast((row) => !isBlank(row))?.text.trim() ?? "A shell command";
    const detail = "A command waits on its own input. Tab gives it the keyboard.";
    return blockedBy(
      {
        kind: "question",
        subject,
        identity: box[0]?.text.slice(1, 16),
        detail,
        options: [],
        choice: "vertical",
        hints: "",
      },
      "A shell tool waits for input.",
    );
  }
  if (/Retrying|Cooling down|Attempt \d+\/|Trying to reach|Rate limit reached/.test(status)) {
    const message = status.replace(/^\? for shortcuts\S* /, "").replace(/^[\u2801-\u28ff] | \(esc to.*/g, "");
    const error = turnErrorOf(message, true);
    const kind = /Cooling down/.test(status) ? "rate_limit" : error.kind;
    return {
      state: "error",
      error: { ...error, kind },
      reasoning: "The status line counts down to a retry.",
      transcript,
    };
  }
  if (/^[\u2801-\u28ff]|\(esc\b/.test(status)) {
    return {
      state: "working",
      activity: status.slice(2),
      reasoning: "A spinner line is above the input box.",
      transcript,
    };
  }

  const entries = splitBefore(transcript, (row) => /^[✦ℹ✕⚠╭]|^ > /.test(row.text)).map(prose);
  const last = entries.at(-1) ?? "";
  if (/^✕ \[API Error|^ℹ This request failed|^[^✦>].* to full for full details\.$/.test(last)) {
    const message = (last.startsWith("✕") ? last : (entries.at(-2) ?? last)).replace(/^✕ /, "");
    return {
      state: "error",
      error: turnErrorOf(message || last, false),
      reasoning: "The last turn ended in an error.",
      transcript,
    };
  }
  return {
    state: "idle",
    reasoning: "The input box is open, with no spinner.",
    transcript,
  };
}
