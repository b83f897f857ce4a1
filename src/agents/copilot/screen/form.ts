// Copilot CLI 1.0.102: a question is a form between two rules, with one field on each page and no numbers.
import { isDialogLegend } from "../../kit/legend.js";
import { enterOption } from "../../kit/option-list.js";
import { isBlank, paragraphs, prose, type Row } from "../../kit/rows.js";
import { blockedBy, type ParsedOption, type ScreenReading } from "../../kit/screen-reading.js";
import type { Snapshot } from "../../kit/snapshot.js";

const HEADING = /^ \S.* needs information\.$/;
const OWN_ANSWER = /^Other \(type your answer/;
const CHOICE = /^ ([❯›»▸▶➤ ]) (?:([•✓✔]) )?(\S.*)/;

export function readForm(rows: readonly Row[], { cols }: Snapshot): ScreenReading | undefined {
  const rules = rows.flatMap((row, at) => (row.text.startsWith("──") ? [at] : []));
  // While "Other" is selected, an input box for it stands right below the form.
  const hasBox = rules.length > 2 && rules.at(-3) === (rules.at(-2) ?? 0) - 1;
  const [top = -1, bottom] = [rules.at(hasBox ? -4 : -2), rules.at(hasBox ? -3 : -1)];
  const inside = rows.slice(top + 1, bottom ?? 0);
  const titled = HEADING.test(inside[0]?.text ?? "");
  const blocks = paragraphs(titled ? inside.slice(1) : inside);
  const hints = prose(blocks.pop() ?? []);
  if (inside.some((row) => /^\S/.test(row.text)) || !(titled || (/decline/.test(hints) && isDialogLegend(hints))))
    return undefined;

  const field = blocks.pop() ?? [];
  const first = field.findIndex((row) => /^ (?:[❯›»▸▶➤ ] |──)/.test(row.text));
  const name = prose(field.slice(0, Math.max(0, first))).replace(/:$/, "");
  const texts = blocks.map(prose);
  const hasPages = texts.length > 1 && /\[.+\]/.test(texts.at(-1) ?? "") && /\btab\b/.test(hints);
  const message = (hasPages ? texts.slice(0, -1) : texts).join("\n");
  const base = {
    kind: "question",
    subject: hasPages ? `${message}\n${name}` : message || name,
    truncated: !titled,
    choice: "vertical",
    hints,
  } as const;
  const reasoning = "A form with a question stands in place of the input box.";
  if (field[first]?.text.startsWith(" ──")) {
    const typed = prose(field.slice(first).filter((row) => !row.text.startsWith(" ──"))).slice(2);
    return blockedBy(
      { ...base, options: [enterOption("Type your answer", { field: {} })] },
      reasoning,
      typed || undefined,
    );
  }
  const options = readChoices(field.slice(Math.max(0, first)), cols);
  const own = hasBox
    ? prose(rows.slice((rules.at(-2) ?? 0) + 1, rules.at(-1)).filter((row) => !isBlank(row))).slice(2)
    : "";
  const typed = (!/^Type your answer/.test(own) && own) || undefined;
  // Text in the box counts as ticked, and the Enter that accepts it ends the page.
  for (const option of options) if (typed && option.field && option.checked === false) option.checked = true;
  const several = options.some(({ checked }) => checked !== undefined) && { toggleKey: "Space", nextPageKey: "Enter" };
  return blockedBy({ ...base, options, ...several }, reasoning, typed);
}

/** A row continues the one above it when its first word would not have fitted there. */
function readChoices(rows: readonly Row[], cols: number): ParsedOption[] {
  const options: ParsedOption[] = [];
  for (const [at, { text }] of rows.entries()) {
    const [, pointer = " ", tick, label] = CHOICE.exec(text) ?? [];
    const previous = options.at(-1);
    const [word = ""] = text.trim().split(" ", 1);
    const isNew = pointer !== " " || tick !== undefined || OWN_ANSWER.test(label ?? "");
    if (previous && !isNew && (!label || (rows[at - 1]?.text.length ?? 0) + word.length + 2 > cols))
      previous.label += ` ${text.trim()}`;
    else if (label) {
      const own = OWN_ANSWER.test(label) && { label: "Other (type your answer)", field: {} };
      options.push({ label, selected: pointer !== " ", checked: tick ? tick !== "•" : undefined, ...own });
    }
  }
  return options;
}
