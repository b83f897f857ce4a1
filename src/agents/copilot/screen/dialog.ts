// Copilot CLI 1.0.102: an approval is a rounded box in place of the input.

import { readNumberedList } from "../../kit/option-list.js";
import { isBlank, paragraphs, prose, type Row, sliceRow, verbatim, withoutBlankEnds } from "../../kit/rows.js";
import { blockedBy, type ParsedDialog, type ParsedOption, type ScreenReading } from "../../kit/screen-reading.js";
import type { Head } from "./permission.js";
import { permissionSubject } from "./permission.js";

const OPTION = /^(❯| ?) ?(\d{1,2})\. /;
const REFUSES = /\(Esc\b[^)]*\)$/i;
const MAX_ROWS_BELOW = 6;

export function readDialog(rows: readonly Row[]): ScreenReading | undefined {
  const bottom = rows.findLastIndex((row) => /^ ?[╰│]/.test(row.text));
  const below = rows.slice(bottom + 1).filter((row) => !isBlank(row));
  if (bottom < 0 || below.length > MAX_ROWS_BELOW || below.some((row) => /^ ?[❯─╹]/.test(row.text))) return undefined;
  const column = rows[bottom]?.text.startsWith(" ") ? 1 : 0;
  const top = rows.findLastIndex((row, at) => at < bottom && row.text[column] !== "│");
  const inner = withoutBlankEnds(
    rows
      .slice(top + 1, bottom + 1)
      .filter((row) => row.text[column] === "│")
      .map((row) => sliceRow(row, column + 2, row.text.endsWith("│") ? -1 : undefined)),
  );
  const pointer = inner.findLastIndex((row) => /^❯ \d{1,2}\. /.test(row.text));
  const start = inner.findLastIndex((row, at) => at <= pointer && OPTION.exec(row.text)?.[2] === "1");
  if (start < 0) return undefined;
  const gap = inner.findIndex((row, at) => at > pointer && isBlank(row));
  const end = gap < 0 ? inner.length : gap;
  const options = readOptions(inner.slice(start, end));
  const whole = rows[top]?.text[column] === "╭";
  const body = inner.slice(whole ? Math.min(1, start) : 0, start).filter((row) => !/^─+$/.test(row.text));
  const head = {
    heading: whole && start > 0 ? (inner[0]?.text ?? "") : "",
    body,
    above: rows.slice(0, Math.max(0, top)),
  };
  return classify(head, options, prose(inner.slice(end)));
}

/** An option that wraps may lose a column, and its further rows have no indent. */
function readOptions(rows: readonly Row[]): ParsedOption[] {
  const aligned = rows.map(({ text }) => ({
    text: OPTION.test(text)
      ? text.replace(OPTION, (_, mark: string, number: string) => `${mark.padEnd(2)}${number.padStart(2)}. `)
      : `      ${text.trim()}`,
    runs: [],
  }));
  return readNumberedList(aligned, { pointers: "❯", onlyWraps: true })?.options ?? [];
}

function classify(head: Head, options: ParsedOption[], hints: string): ScreenReading {
  const { heading, body } = head;
  const blocks = paragraphs(body).map(prose);
  const question = blocks.at(-1) ?? heading;
  const last = options.at(-1);
  // The last option is often a text field. Once the cursor has been in it, digits choose nothing, and nothing shows that.
  const base = { options, hints, choice: "vertical" } as const;
  const blocked = (dialog: ParsedDialog, draft?: string): ScreenReading =>
    blockedBy(dialog, "A dialog box stands in place of the input box.", draft);

  if (/^Do you trust/.test(question)) {
    if (options[0]?.label === "Yes") options[0].effect = "allow_once";
    return blocked({
      ...base,
      kind: "trust",
      subject: question,
      detail: verbatim(body.filter(({ text }) => text.startsWith("│"))).replace(/ *│ */g, ""),
    });
  }
  if (options.some(({ label }) => /^Accept plan/.test(label))) {
    const isEmpty = /^Suggest changes/.test(last?.label ?? "");
    if (last && (isEmpty || (last.selected && !/^(?:Accept|Exit)/.test(last.label))))
      Object.assign(last, { field: { filled: !isEmpty }, effect: "other" });
    const [title, ...rest] = withoutBlankEnds(body);
    return blocked({
      ...base,
      kind: "plan",
      subject: title?.text.trim() ?? heading,
      detail: verbatim(rest),
      truncated: !heading,
    });
  }
  if (last && /^Other \(type/.test(last.label) && !REFUSES.test(last.label)) {
    last.field = {};
    return blocked({ ...base, kind: "question", subject: blocks.join("\n") || heading });
  }
  if (!last || !options.some(({ label }) => /^Yes\b/.test(label) || REFUSES.test(label)))
    return blocked({ ...base, kind: "menu", subject: heading || question });
  // The digit of "No" only moves the cursor into its field, and what is typed there replaces the label.
  const refuses = REFUSES.test(last.label);
  const typed = refuses && !/^No\b/.test(last.label) ? last.label.replace(REFUSES, "").trim() : undefined;
  if (refuses) Object.assign(last, { effect: "deny", keys: ["Escape"] });
  return blocked({ ...base, ...permissionSubject(head, options), kind: "permission" }, typed);
}
