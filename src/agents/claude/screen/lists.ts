// Claude Code 2.1.358: choices that have no numbers.

import type { OptionList } from "../../kit/option-list.js";
import { BLANK_ROW, isBlank, paragraphs, prose, type Row, verbatim } from "../../kit/rows.js";
import type { ParsedDialog, ParsedOption } from "../../kit/screen-reading.js";

const MARGIN = /^ *(?:[❯↑↓] +)?(?:✔ )?/;

/** The rows around the pointer whose text starts in the same column. */
export function readPointerList(rows: readonly Row[], pointer: number, cols: number): OptionList {
  const marginOf = (row: Row): number => MARGIN.exec(row.text)?.[0].length ?? 0;
  const column = marginOf(rows[pointer] ?? BLANK_ROW);
  const belongs = (at: number): boolean => {
    const row = rows[at] ?? BLANK_ROW;
    return !isBlank(row) && marginOf(row) === column && !row.text.includes("⌕");
  };
  const reach = (step: number): number => {
    let at = pointer;
    while (belongs(at + step) || (isBlank(rows[at + step] ?? BLANK_ROW) && belongs(at + 2 * step))) at += step;
    return at;
  };
  const [start, end] = [reach(-1), reach(1) + 1];
  const groups = paragraphs(rows.slice(start, end));
  const optionOf = (row: Row): ParsedOption => ({ label: row.text.slice(column), selected: row === rows[pointer] });
  if (groups.length > 1) {
    const options = groups.map(([first = BLANK_ROW, ...rest]) => ({
      ...optionOf(first),
      description: prose(rest) || undefined,
    }));
    return { options, start, end };
  }
  const options: ParsedOption[] = [];
  for (const [at, row] of (groups[0] ?? []).entries()) {
    const option = optionOf(row);
    const previous = options.at(-1);
    const overflows =
      (rows[start + at - 1]?.text.length ?? 0) + 1 + (option.label.split(" ")[0]?.length ?? 0) > cols - 4;
    const startsAfresh = option.selected || /^(?:Yes|No|Use|Continue)\b/.test(option.label);
    if (previous && overflows && !startsAfresh) previous.label += ` ${option.label}`;
    else options.push(option);
  }
  return { options, start, end };
}

/** An MCP server's form: its fields, then Accept and Decline on one row. Down walks through them all. */
export function readForm(frame: readonly Row[]): Omit<ParsedDialog, "hints"> {
  const [intro = [], ...blocks] = paragraphs(frame);
  const buttons = frame.findLast((row) => /^[ ❯]*Accept[ ❯]+Decline$/.test(row.text))?.text;
  const body = blocks.flat();
  const buttonsAt = body.findLastIndex((row) => row.text === buttons);
  const form = buttonsAt > 0 ? body.slice(0, buttonsAt) : body;
  // A narrow pane puts each value under its field's name, further in.
  const fields = form.filter((row) => /^ {2}[❯ ] {1,3}\S[^:]*:/.test(row.text));
  const onButton = ["Accept", "Decline"].findIndex((label) => buttons?.includes(`❯ ${label}`));
  const position = onButton >= 0 ? fields.length + onButton : fields.findIndex((row) => row.text.includes("❯"));
  const options = (buttons ? ["Accept", "Decline"] : []).map((label, at): ParsedOption => {
    const distance = fields.length + at - position;
    const moves = Array<string>(Math.abs(distance)).fill(distance > 0 ? "Down" : "Up");
    return { label, selected: at === onButton, effect: at === 0 ? "other" : "deny", keys: [...moves, "Enter"] };
  });
  const subject = prose(intro).replace(/^MCP server .*? requests your input ?/, "");
  return { kind: "question", subject, options, choice: "vertical", form: verbatim(form, 2) };
}
