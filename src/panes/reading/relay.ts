// Behind ssh, a container or another multiplexer no process tells what runs, so the screen must.

import { readLayout } from "../../agents/kit/general/index.js";
import { repaint } from "../../agents/kit/repaint.js";
import { hasStyle, isBlank, type Row, sliceRow, styleAt, withoutBlankEnds } from "../../agents/kit/rows.js";
import type { ScreenDriver } from "../../agents/kit/screen-driver.js";
import type { ParsedDialog, ScreenReading } from "../../agents/kit/screen-reading.js";
import { isShellPrompt } from "../../agents/kit/shell-prompt.js";
import type { Snapshot } from "../../agents/kit/snapshot.js";
import { type MainArea, withoutSidePanel } from "./side-panel.js";

const ASKS_TO_RUN = /\b(?:allow|approve|permit|run|execute)\b/i;
const SIGNATURE_ROWS = 30;

export interface AgentOnScreen {
  id: string;
  driver: ScreenDriver;
  reading: ScreenReading;
  area: MainArea;
}

/** The one agent whose parser reads the screen and whose own marks are on it. */
export function findAgentOnScreen(
  screen: readonly Row[],
  snapshot: Snapshot,
  drivers: ReadonlyMap<string, ScreenDriver>,
): AgentOnScreen | undefined {
  const inner = innerScreen(screen, snapshot);
  if (!inner) return undefined;
  const text = withoutBlankEnds(inner.rows)
    .slice(-SIGNATURE_ROWS)
    .map((row) => row.text)
    .join("\n");
  const found = [...drivers].flatMap(([id, driver]) => {
    const reading = driver.signature.test(text)
      ? driver.read(repaint(inner.rows, driver.paint), inner.snapshot)
      : undefined;
    return reading && reading.state !== "unknown" ? [{ id, driver, reading, area: inner }] : [];
  });
  // A fork draws the same screen as its original, which stands first in the list.
  const [first] = found;
  return found.every(({ reading }) => JSON.stringify(reading) === JSON.stringify(first?.reading)) ? first : undefined;
}

/** An approval that the screen of any program shows, by any agent's parser or by its layout. A `[y/n]` is one only if it asks to run or allow something. */
export function approvalOnScreen(
  screen: readonly Row[],
  snapshot: Snapshot,
  drivers: ReadonlyMap<string, ScreenDriver>,
): ParsedDialog | undefined {
  const inner = innerScreen(screen, snapshot);
  if (!inner) return undefined;
  const readings = [...drivers.values()].map((driver) =>
    driver.read(repaint(inner.rows, driver.paint), inner.snapshot),
  );
  return [...readings, readLayout(inner.rows, inner.snapshot)]
    .map(({ dialog }) => dialog)
    .find(
      (dialog) =>
        dialog &&
        ["permission", "plan", "trust"].includes(dialog.kind) &&
        (!dialog.byLetter || ASKS_TO_RUN.test(dialog.subject.split("\n").at(-1) ?? "")),
    );
}

/** The part of the screen that has the keyboard, without an inner multiplexer's frame. Undefined at a shell's prompt. */
function innerScreen(screen: readonly Row[], snapshot: Snapshot): MainArea | undefined {
  const { cursor } = snapshot;
  const rows = screen.filter((row, at) => !(at === screen.length - 1 && isStatusBar(row, snapshot.cols)));
  const divider = dividerIn(rows);
  const left = divider !== undefined && (cursor?.x ?? 0) > divider ? divider + 1 : 0;
  const own = divider === undefined ? rows : rows.map((row) => sliceRow(row, left, left > 0 ? undefined : divider));
  const atCursor = (cursor ? own[cursor.y] : own.findLast((row) => !isBlank(row)))?.text ?? "";
  if (cursor?.visible !== false && isShellPrompt(atCursor)) return undefined;
  const cols = divider === undefined ? snapshot.cols : left > 0 ? snapshot.cols - left : divider;
  const area = withoutSidePanel(own, { ...snapshot, cols, cursor: cursor && { ...cursor, x: cursor.x - left } });
  return { ...area, columns: area.columns ?? cols };
}

/** tmux's own bar, or any bar that is painted from edge to edge. */
function isStatusBar(row: Row, cols: number): boolean {
  const painted =
    hasStyle(row) && row.text.length > cols / 2 && !/^\s*[┃│╰]/.test(row.text) && styleAt(row, 0).background !== "";
  return painted || /^\[[^\]]{1,40}\] ?\d+:/.test(row.text);
}

/** The column of a line that splits every row into two panes. */
function dividerIn(rows: readonly Row[]): number | undefined {
  const [first] = rows;
  const columns = [...(first?.text.matchAll(/│/g) ?? [])].map(({ index }) => index);
  return columns.find(
    (column) => column >= 20 && rows.length > 5 && rows.every((row) => /[│├┤┼]/.test(row.text.charAt(column))),
  );
}
