// Copilot CLI 1.0.102: a slash command's picker has no frame, and ends the screen with its key legend.
import { offersApproval } from "../../kit/labels.js";
import { isDialogLegend } from "../../kit/legend.js";
import { readNumberedList } from "../../kit/option-list.js";
import { paragraphs, prose, type Row } from "../../kit/rows.js";
import { blockedBy, type ScreenReading } from "../../kit/screen-reading.js";

const MAX_LEGEND_ROWS = 3;

export function readPicker(rows: readonly Row[]): ScreenReading | undefined {
  const blocks = paragraphs(rows.map((row) => (/^ ?──/.test(row.text) ? { ...row, text: "" } : row)));
  const legend = blocks.at(-1) ?? [];
  const hints = prose(legend);
  if (legend.length > MAX_LEGEND_ROWS || /^[│╰]/.test(hints) || !isDialogLegend(hints)) return undefined;
  const options = readNumberedList(blocks.at(-2) ?? [], { pointers: "❯" })?.options ?? [];
  // An approval in a frame that is not known is no menu.
  if (offersApproval(options.map(({ label }) => label))) return undefined;
  const subject = (options.length > 0 && prose(blocks.at(-3) ?? [])) || "A menu";
  return blockedBy(
    { kind: "menu", subject, options, choice: "vertical", hints },
    "A picker with its key legend stands in place of the input box.",
  );
}
