// Claude Code 2.1.358, in its fullscreen and inline renderers.

import { isDialogLegend } from "../../kit/legend.js";
import {
  BLANK_ROW,
  hasStyle,
  indentOf,
  prose,
  type Row,
  sliceRow,
  styleAt,
  verbatim,
  withoutBlankEnds,
} from "../../kit/rows.js";
import type { ScreenDriver } from "../../kit/screen-driver.js";
import { blockedBy, type ScreenReading, undecidable, unrecognised } from "../../kit/screen-reading.js";
import { isShellPrompt } from "../../kit/shell-prompt.js";
import type { Snapshot } from "../../kit/snapshot.js";
import { PLAIN, sameInk } from "../../kit/style.js";
import { readStatus } from "../sessions.js";
import { readDialog } from "./dialog.js";
import { readCommandPage, readFirstRunPage } from "./pages.js";
import { readTurn } from "./turn.js";

interface InputBox {
  top: number;
  draft: string | undefined;
  placeholder: string;
  shellMode: boolean;
  footer: string;
}

/** For a capture without colour, in which a placeholder is not dim. */
const PLACEHOLDER = /^(?:Try "[^"\n]+"|Press up to edit queued messages)$/;

export const screen: ScreenDriver = {
  read: readScreen,
  paint: { pointer: "❯", side: "│" },
  signature:
    /^❯\u00a0|^ +[⏸⏵]+ .* on\b|[Tt]ab to amend|Chat about this|\bClaude\b|^ +Do you want to .*\?\n +❯|^ Ask\b/m,
  // Inside tmux the title shows ✳ in every state.
  titleSays: (title) => (/^[◐◑\u2801-\u28ff]/.test(title) ? "working" : undefined),
  labels: { allow_once: /^yes(?:, manually approve edits)?$/i, deny: /^type here to tell Claude/i },
  keys: { clearDraft: "C-c", interrupt: ["Escape"], widen: ["BTab", "M-m"], view: ["C-s", "C-o"] },
  spaceAfterCommand: true,
  status: readStatus,
};

function readScreen(rows: readonly Row[], snapshot: Snapshot): ScreenReading {
  const box = findInputBox(rows);
  return box ? readAroundBox(rows, box, snapshot) : readWithoutBox(rows, snapshot);
}

function readWithoutBox(rows: readonly Row[], snapshot: Snapshot): ScreenReading {
  const shown = withoutBlankEnds(rows);
  const rule = shown.findLastIndex(isRule);
  if (rule >= 0 && shown[rule + 1]?.text.startsWith("  Showing detailed transcript")) {
    const turn = readTurn(shown.slice(0, rule), { footer: "", placeholder: "", hintsHidden: true });
    return { ...turn, mode: "transcript view", inputHidden: true };
  }
  const page = readFirstRunPage(shown) ?? readCommandPage(shown);
  const dialog = readDialog(shown, snapshot.cols) ?? page;
  if (!dialog) return unrecognised();
  const tentative = !page && (rule < 0 || dialog.options.length === 0);
  return { ...blockedBy(dialog, "A dialog with its key legend stands in place of the input box."), tentative };
}

function readAroundBox(rows: readonly Row[], box: InputBox, snapshot: Snapshot): ScreenReading {
  const above = rows.slice(0, box.top);
  const notice = above.findLastIndex((row) => /^ {1,2}Send or clear your message/.test(row.text));
  if (notice >= 0 && box.draft && above.length - notice <= 5) {
    const dialog = readDialog(above.slice(0, notice + 1), snapshot.cols);
    // An answer can quote this notice, but a turn's end or a spinner then follows it in column 0.
    if (above.slice(notice).every((row) => indentOf(row) > 0)) {
      const reasoning = "A dialog is open above a draft, which must be stashed before it can be answered.";
      return dialog ? blockedBy({ ...dialog, firstKey: "C-s" }, reasoning, box.draft) : undecidable(reasoning);
    }
  }
  // An offer can open right above the input box and take its Enter. No quotation has a rule in column 0.
  const offer =
    isDialogLegend(withoutBlankEnds(above).at(-1)?.text ?? "") && above.some(isRule)
      ? readDialog(withoutBlankEnds(above), snapshot.cols)
      : undefined;
  if (offer?.options.some(({ selected }) => selected))
    return blockedBy(offer, "A dialog stands above the input box, and would take its Enter.", box.draft);
  if (/\benter to (?:view|select|confirm|open)/i.test(box.footer)) {
    return undecidable("The input box is on screen, but a list below it has the keyboard.");
  }
  const hintsHidden = box.draft !== undefined || !/\? for shortcuts/.test(box.footer);
  const mode = box.shellMode ? "shell" : /[⏸⏵] ([a-z' ]+?)(?: mode)? on\b/.exec(box.footer)?.[1];
  const left = /(\d+)% (?:until auto-compact|context left)|Context left until auto-compact: (\d+)%/.exec(
    `${prose(above.slice(-1))} ${box.footer}`,
  );
  const contextPercent = left ? 100 - Number(left[1] ?? left[2]) : undefined;
  return { ...readTurn(above, { ...box, hintsHidden }), draft: box.draft, mode, contextPercent };
}

/** Quoted text is indented, so only the agent's own frame starts in column 0. */
function isRule(row: Row): boolean {
  return /^(?:─{3}|▔{3})/.test(row.text);
}

function findInputBox(rows: readonly Row[]): InputBox | undefined {
  const bottom = rows.findLastIndex(isRule);
  const top = rows.findLastIndex((row, at) => at < bottom && isRule(row));
  const [first = BLANK_ROW, ...more] = rows.slice(top + 1, bottom);
  if (top < 0 || more.some((row) => indentOf(row) < 2)) return undefined;
  if (rows.slice(bottom + 1).some((row) => isShellPrompt(row.text))) return undefined;
  const scrolled = /↑ \d+ more/.test(rows[top]?.text ?? "");
  if (!/^[^\w\s←☐☒](?:\s|$)/.test(first.text) && !(scrolled && indentOf(first) >= 2)) return undefined;
  const lines = [first, ...more].map((row) => sliceRow(row, 2));
  // The cursor covers a placeholder's first letter in inverse; the rest is dim.
  const [line = BLANK_ROW] = lines;
  const dim = line.text.length > 1 && styleAt(line, 1).dim && (styleAt(line, 0).inverse || styleAt(line, 0).dim);
  const ghost = dim || (PLACEHOLDER.test(verbatim(lines)) && !rows.some(hasStyle));
  // A slash command is followed by a grey hint of its arguments.
  const hint = /^\/\S+ {2}(?=\S)/.exec(line.text)?.[0].length;
  const hinted = hint !== undefined && !sameInk(styleAt(line, hint), PLAIN);
  const text = (hinted ? line.text.slice(0, hint) : verbatim(lines)).trim();
  return {
    top,
    draft: ghost ? undefined : text || (scrolled ? "…" : undefined),
    placeholder: ghost ? text : "",
    shellMode: first.text.startsWith("!"),
    footer: prose(rows.slice(bottom + 1)),
  };
}
