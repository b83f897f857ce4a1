// What Cline 3.0.76 lays over its screen: an advertisement, in which Enter opens a browser, or a menu.
import { BLANK_ROW, hasStyle, indexOfColumn, type Row, styleAt } from "../../kit/rows.js";
import { blockedBy, type ScreenReading } from "../../kit/screen-reading.js";

const LEGEND = /\b(?:any (?:other )?key|esc(?:ape)?) (?:to )?(?:closes?|dismiss(?:es)?|go(?:es)? back)\b/i;

/** A pop-up has no frame, only a background of its own. */
export function readPopup(rows: readonly Row[], boxIsWhole: boolean): ScreenReading | undefined {
  const at = rows.findLastIndex(({ text }) => LEGEND.test(text));
  const legend = rows[at] ?? BLANK_ROW;
  const column = legend.text.search(LEGEND);
  const { background } = styleAt(legend, column);
  const painted = background !== "" && background !== styleAt(legend, 0).background;
  if (at < 0 || (!painted && (boxIsWhole || rows.some(hasStyle)))) return undefined;

  const left =
    legend.runs.findLast((run, index) => run.from <= column && legend.runs[index - 1]?.style.background !== background)
      ?.from ?? 0;
  const inside = (row: Row): boolean =>
    styleAt(row, indexOfColumn(row.text.padEnd(left), left)).background === background;
  const top = rows.findLastIndex((row, index) => index < at && !inside(row)) + 1;
  const title = rows
    .slice(painted ? top : at, at)
    .map((row) =>
      row.text
        .split("")
        .filter((_, index) => styleAt(row, index).background === background)
        .join("")
        .trim(),
    )
    .find(Boolean);
  const subject = title?.split(/ {3,}/)[0] ?? "A pop-up";
  return blockedBy(
    { kind: "menu", subject, options: [], choice: "vertical", hints: "esc to close" },
    "A pop-up lies over the screen.",
  );
}
