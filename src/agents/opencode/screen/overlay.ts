// OpenCode 1.19.5: menus are drawn over the screen, with a bold title and "esc" at the right.
import { hasStyle, indentOf, isBlank, type Row, sliceRow, styleAt } from "../../kit/rows.js";
import type { ParsedDialog, ParsedOption } from "../../kit/screen-reading.js";
import type { Snapshot } from "../../kit/snapshot.js";

export function readOverlay(rows: readonly Row[], { cursor }: Snapshot): ParsedDialog | undefined {
  for (const [at, row] of rows.entries()) {
    const hint = row.text.search(/ {3}esc(?: {2}|$)/);
    if (hint < 0) continue;
    const subject = row.text.slice(0, hint).trimEnd().split(/ {2,}/).at(-1) ?? "";
    const left = row.text.lastIndexOf(subject, hint);
    // Without colour, only the cursor in the search field tells the menu from a quoted one.
    const real = hasStyle(row)
      ? styleAt(row, left).bold && !styleAt(row, hint + 3).bold
      : !cursor || cursor.y === at + 2;
    if (!subject || !real) continue;
    const kind = /^(?:Connect a provider|Select auth method|API key)/.test(subject) ? "login" : "menu";
    const options = readItems(rows.slice(at + 3), {
      left,
      right: hint + 6,
      background: styleAt(row, left).background,
    });
    return { kind, subject, options, choice: "vertical", hints: "esc close", scrolls: true };
  }
  return undefined;
}

/** Items lie on the panel's colour, or the highlight's. Group headings are bold; a legend names its keys. */
function readItems(rows: readonly Row[], panel: { left: number; right: number; background: string }): ParsedOption[] {
  const { left, right, background } = panel;
  const options: ParsedOption[] = [];
  for (const row of background ? rows : []) {
    const item = sliceRow(row, left, right);
    if (isBlank(item)) continue;
    if (styleAt(row, left - 4).background !== background) break;
    const style = styleAt(item, indentOf(item));
    const selected = style.background !== background;
    if (/\w ctrl\+\w/.test(item.text) || (style.bold && !selected)) continue;
    options.push({ label: item.text.trim().split(/ {2,}/)[0] ?? "", selected });
  }
  return options;
}
