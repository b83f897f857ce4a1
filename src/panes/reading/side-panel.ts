// A wide pane may show a panel beside the conversation, as Claude Code 2.1.358 shows its changes from 144 columns on.
import stringWidth from "fast-string-width";
import { indexOfColumn, isBlank, type Row, sliceRow } from "../../agents/kit/rows.js";
import type { Snapshot } from "../../agents/kit/snapshot.js";

/** The part of a screen in which the agent converses and asks. */
export interface MainArea {
  rows: readonly Row[];
  snapshot: Snapshot;
  /** Its width, where a panel takes the rest. */
  columns?: number | undefined;
}

const DIVIDERS = new Set("│┃║▏▕├┤");
const LEAST_PANEL_COLUMNS = 16;
const LEAST_PANEL_ROWS = 5;
/** A divider further left than this share of the pane has the panel on its left. */
const LEFT_PANEL_SHARE = 1 / 3;

/**
 * A panel's divider runs without a gap from the first row, and may end above an input box of full width. Text in a
 * dialog cannot pass for one, and so cannot hide its own end: the dialog's heading would be a gap.
 */
export function withoutSidePanel(rows: readonly Row[], snapshot: Snapshot): MainArea {
  const { cols, cursor } = snapshot;
  for (const column of dividersIn(rows[0]?.text ?? "", cols)) {
    const onLeft = column < cols * LEFT_PANEL_SHARE;
    const indexIn = ({ text }: Row): number => dividerAt(column, text).at(onLeft ? 0 : -1) ?? -1;
    const gap = rows.findIndex((row) => indexIn(row) < 0);
    const split = rows.slice(0, gap < 0 ? undefined : gap);
    if (split.length < LEAST_PANEL_ROWS || split.every(isOfBoxOrTable)) continue;

    const columns = onLeft ? cols - column - 1 : column;
    const main = split.map((row) => (onLeft ? sliceRow(row, indexIn(row) + 1) : sliceRow(row, 0, indexIn(row))));
    const below = rows.slice(split.length);
    const moved = onLeft && cursor && cursor.y < split.length ? { ...cursor, x: cursor.x - column - 1 } : cursor;
    return {
      rows: [...main, ...below],
      snapshot: { ...snapshot, cols: below.every(isBlank) ? columns : cols, cursor: moved, above: undefined },
      columns,
    };
  }
  return { rows, snapshot };
}

/** Terminals differ on the width of an emoji. Of the bars that may then be the divider, the caller takes the outermost. */
function dividerAt(column: number, text: string): number[] {
  const slack = 2 * (text.match(/\p{Emoji_Presentation}|\ufe0f|\u200d/gu)?.length ?? 0);
  const first = indexOfColumn(text, column) - slack;
  return Array.from({ length: 2 * slack + 1 }, (_, at) => first + at).filter((at) => DIVIDERS.has(text.charAt(at)));
}

function isOfBoxOrTable({ text }: Row): boolean {
  const inner = text.trim();
  return inner.length > 1 && DIVIDERS.has(inner.charAt(0)) && DIVIDERS.has(inner.slice(-1));
}

function dividersIn(text: string, cols: number): number[] {
  return text
    .split("")
    .flatMap((character, at) => (DIVIDERS.has(character) ? [stringWidth(text.slice(0, at))] : []))
    .filter((column) => column >= LEAST_PANEL_COLUMNS && cols - column > LEAST_PANEL_COLUMNS);
}
