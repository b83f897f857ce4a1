// OpenCode 1.19.5: the input box of each interface.
import {
  BLANK_ROW,
  indentOf,
  isBlank,
  paragraphs,
  prose,
  type Row,
  sliceRow,
  styleAt,
  verbatim,
} from "../../kit/rows.js";
import type { ScreenReading } from "../../kit/screen-reading.js";

const PLACEHOLDER = /^(?:Ask anything|Run a command)(?:…|\.\.\.)/;

export interface PromptBox {
  above: readonly Row[];
  draft: string | undefined;
  mode: string;
  footer: string;
  /** The rows in which the cursor stands while the box has the keyboard. */
  span: [number, number];
  popup?: Pick<ScreenReading, "highlighted"> | undefined;
  /** A prompt has no end-of-turn line after it. */
  turnOpen?: boolean;
}

/** A bar, the draft, the agent and model, then `╹▀▀▀`. A quoted box is followed by the real one, or by a dialog's bar. */
export function findInputBox(rows: readonly Row[]): PromptBox | undefined {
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
export function findMiniInput(rows: readonly Row[]): PromptBox | undefined {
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
