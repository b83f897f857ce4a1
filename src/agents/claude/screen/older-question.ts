// Claude Code up to 2.1.331: a question starts in column 0 under a row of tabs, and a second rule sets off its last option.
import { readNumberedList } from "../../kit/option-list.js";
import { paragraphs, prose, type Row, sliceRow } from "../../kit/rows.js";
import type { ParsedDialog } from "../../kit/screen-reading.js";

const TABS = /^(?:← +| )[☐☒]/;
const CHAT = /^(?:(❯)| ) (?:(\d+)\. )?Chat about this$/;

export function readOlderQuestion(rows: readonly Row[], hints: string): ParsedDialog | undefined {
  const tabs = rows.findLastIndex((row, at) => TABS.test(row.text) && rows[at - 1]?.text.startsWith("───"));
  const rule = rows.findIndex((row, at) => at > tabs && row.text.startsWith("───"));
  // With its top off screen, the option below the second rule still tells it.
  const chatAt = rows.findLastIndex((row, at) => CHAT.test(row.text) && rows[at - 1]?.text.startsWith("───"));
  if (tabs < 0 && chatAt < 0) return undefined;
  const end = chatAt > tabs ? chatAt - 1 : rule < 0 ? undefined : rule;
  const frame = withoutPreview(rows.slice(tabs + 1, end));
  const list = readNumberedList(frame, { pointers: "❯" });
  if (!list) return undefined;

  const { options } = list;
  const blocks = paragraphs(frame.slice(0, list.start)).map(prose);
  const base = { kind: "question", options, hints, truncated: tabs < 0 } as const;
  if (options[0]?.label === "Submit answers")
    return { ...base, subject: "Review your answers", detail: blocks.slice(1).join("\n"), choice: "digit" };

  const previewed = /\bnotes\b/.test(hints);
  const own = previewed ? undefined : options.at(-1);
  if (own) own.field = { filled: !/^Type something/.test(own.label) };
  const [, pointer, button] = frame.map((row) => /^(?:(❯)| ) +(Submit|Next)$/.exec(row.text)).findLast(Boolean) ?? [];
  if (button) options.push({ label: button, selected: pointer !== undefined, submits: true });
  const [chat, onChat, number] = CHAT.exec(rows[chatAt]?.text ?? "") ?? [];
  if (chat)
    options.push({ label: "Chat about this", selected: onChat !== undefined, number: Number(number) || undefined });
  if (!options.some(({ selected }) => selected)) return undefined;
  // A digit would be typed into an open field, and beside a preview it only moves the pointer.
  const choice = previewed || own?.selected ? "vertical" : "digit";
  return { ...base, subject: blocks.join("\n") || "A question that is off screen", choice };
}

/** A preview of the selected option stands in a box to the right of the list. */
function withoutPreview(rows: readonly Row[]): readonly Row[] {
  const first = rows.findIndex((row) => /^[❯ ] 1\. .* {2}╭─/.test(row.text));
  const column = rows[first]?.text.indexOf("╭");
  return first < 0 ? rows : rows.map((row, at) => (at < first ? row : sliceRow(row, 0, column)));
}
