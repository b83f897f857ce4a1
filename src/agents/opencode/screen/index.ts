// OpenCode 1.19.5, full-screen and with --mini. Its forks draw the same, under their own names.

import { indentOf, indexOfColumn, prose, type Row, sliceRow, styleAt } from "../../kit/rows.js";
import type { ScreenDriver } from "../../kit/screen-driver.js";
import { blockedBy, type ScreenReading, undecidable, unrecognised } from "../../kit/screen-reading.js";
import type { Snapshot } from "../../kit/snapshot.js";
import { isRed } from "../../kit/style.js";
import { turnErrorOf } from "../../kit/turn-error.js";
import { readPanel } from "./dialog.js";
import { findInputBox, findMiniInput, type PromptBox } from "./input.js";
import { readOverlay } from "./overlay.js";

const SIDEBAR_COLUMNS = 42;

export const screen: ScreenDriver = {
  read: readScreen,
  paint: { pointer: "", side: "┃" },
  signature: /^ *(?:╹▀|┃ +△ |┃ .*esc dis)/m,
  labels: { allow_once: /^(?:yes|allow once)$/i },
  keys: { clearDraft: "C-c", interrupt: ["Escape", "Escape"], widen: [], view: ["C-f"], expand: "C-f" },
  // With a final space it would send the command to the model.
  spaceAfterCommand: false,
};

function readScreen(shown: readonly Row[], snapshot: Snapshot): ScreenReading {
  const overlay = readOverlay(shown, snapshot);
  if (overlay) return blockedBy(overlay, "A menu with its own title and Escape hint lies over the screen.");
  const rows = withoutSidebar(shown, snapshot.cols);
  const input = findInputBox(rows) ?? findMiniInput(rows);
  if (!input) return readPanel(rows) ?? unrecognised();
  const { draft, mode } = input;
  if (input.popup && draft) {
    const menu = {
      kind: "menu",
      subject: draft,
      choice: "vertical",
      hints: "esc close",
      completion: true,
    } as const;
    return {
      ...blockedBy({ ...menu, options: [] }, "A completion list is open, and would take Enter.", draft),
      ...input.popup,
    };
  }
  const used = /\d[KM]? \((\d+)%\)/.exec(input.footer)?.[1];
  return {
    ...readTurn(input, snapshot),
    draft,
    mode,
    contextPercent: used ? Number(used) : undefined,
    transcript: input.above,
  };
}

function readTurn({ above, footer, span, turnOpen }: PromptBox, { cursor }: Snapshot): ScreenReading {
  const spins = /^[■⬝]|[■⬝]{4}|^\[⋯\]/.test(footer);
  // A long message overwrites the spinner and pushes "[retrying" off the edge.
  const words = footer.replace(/^[■⬝ ]+/, "");
  if (
    /\[retr|attempt #/.test(footer) ||
    (spins && /^[A-Za-z]/.test(words) && !/^esc\b/.test(words) && !/interrupt/.test(words))
  ) {
    const message = footer.replace(/ esc interrupt.*/, "");
    return {
      state: "error",
      error: turnErrorOf(message, true),
      reasoning: "The footer shows an error that is being retried.",
    };
  }
  if (spins || /\besc (?:again )?(?:to )?(?:interrupt|stop)/.test(footer))
    return { state: "working", reasoning: "The footer shows the progress bar." };
  if (turnOpen) return { state: "working", reasoning: "The last prompt has no end-of-turn line after it." };
  if (cursor && (cursor.y < span[0] || cursor.y > span[1]))
    return undecidable("The input box is on screen, but the cursor is elsewhere.");
  const message = errorIn(above);
  if (message) {
    return {
      state: "error",
      error: turnErrorOf(message, false),
      reasoning: "The last turn ended in a block with the error colour.",
    };
  }
  return { state: "idle", reasoning: "The input box is open, and the footer shows no progress bar." };
}

/** An error is the provider's bare message. Only the red of its bar tells it from a prompt. */
function errorIn(above: readonly Row[]): string {
  // A toast can lie over the conversation, further right.
  const isMessage = (row: Row): boolean => indentOf(row) <= 5 && !/^ *▣|^ {3,}┃/.test(row.text);
  const isError = (row: Row): boolean =>
    /^(?: {2}┃|\S)/.test(row.text) && isRed(styleAt(row, indentOf(row)).foreground);
  const end = above.findLastIndex(isMessage) + 1;
  const start = above.findLastIndex((row, at) => at < end && !isError(row)) + 1;
  return prose(above.slice(start, end)).replaceAll("┃", "").trim();
}

function withoutSidebar(rows: readonly Row[], cols: number): readonly Row[] {
  const edge = cols - SIDEBAR_COLUMNS;
  const sidebar = (row: Row): string => row.text.slice(indexOfColumn(row.text, edge));
  if (!rows.slice(-4).some((row) => /^ {2}• \p{Lu}\w+ \d/u.test(sidebar(row)))) return rows;
  return rows.map((row) => sliceRow(row, 0, indexOfColumn(row.text, edge)));
}
