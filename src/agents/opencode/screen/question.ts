// OpenCode 1.19.5: questions, and the approval of a plan, which is drawn as one.

import { enterOption, readNumberedList } from "../../kit/option-list.js";
import { BLANK_ROW, paragraphs, prose, type Row, styleAt } from "../../kit/rows.js";
import { blockedBy, type ParsedOption, type ScreenReading } from "../../kit/screen-reading.js";

const OWN_ANSWER = "Type your own answer";
const REASONING = "A question panel stands in place of the input box.";

/** `panel` is the block at the bottom of the screen. A short pane cuts off its legend; a highlighted option then tells. */
export function readQuestion(panel: readonly Row[], barred: boolean): ScreenReading | undefined {
  const legend = panel.findLastIndex((row) => /^\s*(?:⇆|↑↓|enter) /.test(row.text));
  const hasLegend = legend >= 0 && panel.length - legend <= 3 && /\besc\b.*\bdis/.test(prose(panel.slice(legend)));
  const rows = hasLegend ? panel.slice(0, legend) : panel;
  const list = readNumberedList(rows, { pointers: "" });
  const options = (list?.options ?? []).map((option): ParsedOption => {
    const row =
      rows.slice(list?.start).find(({ text }) => text.trimStart().startsWith(`${option.number}. `)) ?? BLANK_ROW;
    const selected = styleAt(row, row.text.indexOf(".")).background !== styleAt(row, -1).background;
    return { ...option, selected, ...(option.label === OWN_ANSWER && { field: { openKey: "Enter" } }) };
  });
  if (!hasLegend && !(barred && options.filter(({ selected }) => selected).length === 1)) return undefined;

  const base = { kind: "question", choice: "digit", hints: "esc dismiss" } as const;
  const blocks = paragraphs(rows.slice(0, list?.start)).map(prose);
  const [first = "", ...more] = blocks.length > 1 && / Confirm$/.test(blocks[0] ?? "") ? blocks.slice(1) : blocks;
  if (!list)
    return blockedBy(
      { ...base, subject: first, detail: more.join("\n"), options: [enterOption("Submit answers")] },
      REASONING,
    );
  const own = options.find(({ field }) => field);
  const typing = own?.selected && own.description !== undefined;
  if (own && typing) own.field = {};
  const subject = [first, ...more].join("\n").replace(/ \( ?select all that apply\)$/, "");
  const kind = /^Plan at .* is complete|switch to the build agent/.test(subject) && !own ? "plan" : "question";
  const draft = typing && own.description !== OWN_ANSWER ? own.description : undefined;
  return blockedBy(
    {
      ...base,
      ...(kind === "plan" && { truncated: true, unnamed: true }),
      kind,
      subject,
      options,
      nextPageKey: "Tab",
      choice: typing ? "vertical" : "digit",
    },
    REASONING,
    draft,
  );
}
