// OpenCode 1.19.5, full-screen and with --mini.
import {
  BLANK_ROW,
  indentOf,
  indexOfColumn,
  isBlank,
  paragraphs,
  prose,
  type Row,
  sliceRow,
  styleAt,
  verbatim,
} from "../../screen/rows.js";
import { isRed } from "../../screen/style.js";
import type { Snapshot } from "../../snapshot.js";
import { failureOf } from "../failure.js";
import { blockedBy, type ParsedDialog, type Reading, unrecognised } from "../reading.js";
import { readPanel } from "./dialog.js";
import { readOverlay } from "./overlay.js";

const PLACEHOLDER = /^(?:Ask anything|Run a command)(?:…|\.\.\.)/;
const SIDEBAR_COLUMNS = 42;

interface Input {
  above: readonly Row[];
  draft: string | undefined;
  mode: string;
  footer: string;
  /** The rows in which the cursor stands while the box has the keyboard. */
  span: [number, number];
  popup?: ParsedDialog["completion"];
  /** A prompt has no end-of-turn line after it. */
  turnOpen?: boolean;
}

export function readOpenCode(screen: readonly Row[], snapshot: Snapshot): Reading {
  const overlay = readOverlay(screen, snapshot);
  if (overlay) return blockedBy(overlay, "A menu with its own title and Escape hint lies over the screen.");
  const rows = withoutSidebar(screen, snapshot.cols);
  const input = findInputBox(rows) ?? findMiniInput(rows);
  if (!input) return readPanel(rows) ?? unrecognised();
  const { draft, mode } = input;
  if (input.popup && draft) {
    const menu = {
      kind: "menu",
      subject: draft,
      choice: "vertical",
      hints: "esc close",
      completion: input.popup,
    } as const;
    return blockedBy({ ...menu, options: [] }, "A completion list is open, and would take Enter.", draft);
  }
  return { ...readTurn(input, snapshot), draft, mode, transcript: input.above };
}

function readTurn({ above, footer, span, turnOpen }: Input, { cursor }: Snapshot): Reading {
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
      failure: failureOf(message, true),
      reasoning: "The footer shows an error that is being retried.",
    };
  }
  if (spins || /\besc (?:again to )?interrupt/.test(footer))
    return { state: "working", reasoning: "The footer shows the progress bar." };
  if (turnOpen) return { state: "working", reasoning: "The last prompt has no end-of-turn line after it." };
  if (cursor && (cursor.y < span[0] || cursor.y > span[1]))
    return unrecognised("The input box is on screen, but the cursor is elsewhere.");
  const message = errorIn(above);
  if (message) {
    return {
      state: "error",
      failure: failureOf(message, false),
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
  if (!rows.slice(-4).some((row) => /^ {2}• OpenCode \d/.test(sidebar(row)))) return rows;
  return rows.map((row) => sliceRow(row, 0, indexOfColumn(row.text, edge)));
}

/** A bar, the draft, the agent and model, then `╹▀▀▀`. A quoted box is followed by the real one, or by a dialog's bar. */
function findInputBox(rows: readonly Row[]): Input | undefined {
  const bottom = rows.findLastIndex((row, at) => /^ *╹/.test(row.text) || isOverdrawnEdge(row, rows[at - 1]));
  const column = indentOf(rows[bottom - 1] ?? BLANK_ROW);
  if (bottom < 0 || rows.slice(bottom + 1).some((row) => /^ *┃/.test(row.text))) return undefined;
  const isListRow = (row: Row): boolean => /^ *┃ \S.*┃$/.test(row.text);
  const top = rows.findLastIndex((row, at) => at < bottom && (row.text[column] !== "┃" || isListRow(row))) + 1;
  const inside = rows.slice(top, bottom).map((row) => sliceRow(row, column + 3));
  // In a narrow pane the model's name wraps, so the draft ends at the last blank row.
  const gap = inside.findLastIndex(isBlank);
  const mode = /^\S+/.exec(inside[gap + 1]?.text ?? "")?.[0].toLowerCase();
  if (gap < 0 || !mode) return undefined;
  const text = verbatim(inside.slice(0, gap)).trim();
  const list = rows.slice(rows.findLastIndex((row, at) => at < top && !isListRow(row)) + 1, top);
  return {
    above: rows.slice(0, top),
    draft: (!PLACEHOLDER.test(text) && text) || undefined,
    mode,
    footer: prose(paragraphs(rows.slice(bottom + 1, bottom + 5))[0] ?? []),
    span: [top, bottom],
    popup: list.length > 0 ? { highlighted: highlightedIn(list, column + 2) } : undefined,
  };
}

/** The highlighted completion is the one on a background of its own. */
function highlightedIn(list: readonly Row[], column: number): string | undefined {
  const backgrounds = list.map((row) => styleAt(row, column).background);
  // Of two rows either could be it, and the highlight starts on the first.
  const row = list.find((_, at) => backgrounds.filter((colour) => colour === backgrounds[at]).length === 1);
  return row?.text.slice(column).split(" ")[0];
}

/** On the home screen of a short pane, the folder's name is drawn over the start of the box's edge. */
function isOverdrawnEdge(row: Row, previous = BLANK_ROW): boolean {
  return /^ {2}[~/].*▀{4}/.test(row.text) && /^ *┃ {2}\S+ · /.test(previous.text);
}

/** `--mini` has a bare line for the draft, a blank one, and a status bar that starts with the agent's name. */
function findMiniInput(rows: readonly Row[]): Input | undefined {
  const bar = rows.findLastIndex((row) => !isBlank(row));
  const [, mode, footer = ""] = /^ ([A-Z]{3,20})(?: {2,}(.*))?$/.exec(rows[bar]?.text ?? "") ?? [];
  if (!mode || bar < 2) return undefined;
  const top = Math.min(bar - 2, rows.findLastIndex((row, at) => at <= bar - 2 && isBlank(row)) + 1);
  const text = verbatim(rows.slice(top, bar)).trim();
  return {
    above: rows.slice(0, top),
    draft: (!PLACEHOLDER.test(text) && text) || undefined,
    mode: mode.toLowerCase(),
    footer,
    span: [0, bar],
    // Its progress bar can be missing while the model is silent.
    turnOpen: rows
      .slice(0, top)
      .findLast((row) => /^[›▣] /.test(row.text))
      ?.text.startsWith("›"),
  };
}
