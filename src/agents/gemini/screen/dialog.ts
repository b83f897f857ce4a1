// Gemini CLI 0.72.0: a dialog is a rounded box in place of the input.

import { HIDDEN_LINES } from "../../kit/genai/permission.js";
import { dialogWithKeys } from "../../kit/genai/two-dialogs.js";
import { enterOption, type OptionList, readNumberedList } from "../../kit/option-list.js";
import { indentOf, paragraphs, prose, type Row, sliceRow, verbatim, withoutBlankEnds } from "../../kit/rows.js";
import { blockedBy, type ParsedDialog, type ScreenReading } from "../../kit/screen-reading.js";
import { turnErrorOf } from "../../kit/turn-error.js";
import { permissionSubject } from "./permission.js";

interface Box {
  /** The rows inside the border. */
  rows: Row[];
  /** The top border is on screen. */
  whole: boolean;
  /** The row of the top border. */
  start: number;
  /** The row after the bottom border. */
  end: number;
}

const HINTS = /\b(?:Enter|Return|Esc) (?:to )?\w+|\(esc\)/i;
const HIDDEN = new RegExp(String.raw`${HIDDEN_LINES}.{0,30}?\.{3}`);
const OFF_SCREEN = "A question that is off screen";

/** The last box that starts in column 0 or 1; quoted ones are indented further. */
export function lastBox(rows: readonly Row[]): Box | undefined {
  const bottom = rows.findLastIndex((row) => /^ ?╰─/.test(row.text));
  const border = rows[bottom];
  if (!border) return undefined;
  const column = indentOf(border);
  const top = rows.findLastIndex((row, at) => at < bottom && row.text[column] !== "│");
  const inner = rows
    .slice(top + 1, bottom)
    .map((row) => sliceRow(row, column + 2, row.text.endsWith("│") ? -1 : undefined));
  return {
    rows: withoutBlankEnds(inner),
    whole: rows[top]?.text[column] === "╭",
    start: Math.max(0, top),
    end: bottom + 1,
  };
}

export function readDialog(rows: readonly Row[], title: string): ScreenReading | undefined {
  const lowest = readLastBox(rows);
  const upper = readLastBox(rows.slice(0, lastBox(rows)?.start))?.dialog;
  return lowest && dialogWithKeys(lowest, title.startsWith("✋"), upper?.options.length ? upper : undefined);
}

function readLastBox(rows: readonly Row[]): ScreenReading | undefined {
  const box = lastBox(rows);
  if (!box || rows.slice(box.end).some((row) => /^[✦ℹ✕]|^ ?> |^───/.test(row.text))) return undefined;
  // A tool's output is boxed too, under a heading that starts with its status.
  if (/^[✓✕x⊶⊷≡-] /.test(box.rows[0]?.text ?? "")) return undefined;
  const list = readOptions(box.rows);
  const hints = prose(box.rows.slice(list?.start).filter((row) => HINTS.test(row.text)));
  if (!list && !hints) return undefined;
  const head = box.rows.slice(0, list?.start).filter((row) => !/^ *▲$/.test(row.text));
  const scrolls = box.rows.some((row) => /^ *[▲▼]$/.test(row.text));
  const dialog = classify(head, box.whole, { options: list?.options ?? [], hints, scrolls, choice: "digit" });
  if (
    dialog.kind === "menu" &&
    /^Usage limit reached|Keep trying/.test(`${dialog.subject} ${dialog.options[0]?.label}`)
  ) {
    const reasoning = "A dialog reports that the model refused, and waits for a choice.";
    return { state: "error", error: turnErrorOf(prose(head), false), dialog, reasoning };
  }
  return blockedBy(dialog, "A dialog box stands in place of the input box.");
}

function readOptions(rows: readonly Row[]): OptionList | undefined {
  // "Done" has no number, so while it is selected the pointer is outside the list.
  const done = rows.findLast((row) => /^[● ] +(?:\d+\. +)?Done$/.test(row.text));
  const list = readNumberedList(rows, { pointers: "●" });
  if (!list || !(list.options.some(({ selected }) => selected) || done?.text.startsWith("●"))) return undefined;
  if (done && list.options.some(({ checked }) => checked !== undefined)) {
    list.options = list.options.filter(({ label }) => label !== "Done");
    list.options.push({ label: "Done", selected: done.text.startsWith("●"), submits: true });
  }
  // Once it is typed into, the text field shows the text in place of its label, and only its cursor gives it away.
  const hasCursor = rows.slice(list.start, list.end).some((row) => row.runs.some(({ style }) => style.inverse));
  const typing = hasCursor || /Enter to submit/.test(prose(rows.slice(list.end)));
  const empty = list.options.find(({ label }) => /^(?:Enter a custom value|Type your feedback)/.test(label));
  const own = empty ?? list.options.find(({ selected, submits }) => typing && selected && !submits);
  if (own) Object.assign(own, { field: { filled: !empty }, effect: "other" });
  return list;
}

function classify(
  head: readonly Row[],
  whole: boolean,
  base: Pick<ParsedDialog, "options" | "hints" | "scrolls" | "choice">,
): ParsedDialog {
  const { options, hints } = base;
  const blocks = paragraphs(head).map(prose);
  const heading = (head[0]?.text ?? "").replace(/^[?> ]+/, "");
  const labelled = (pattern: RegExp): boolean => options.some(({ label }) => pattern.test(label));
  const own = options.find(({ field }) => field);
  // While a text field is selected, a digit would be typed into it.
  const choice = own?.selected ? "vertical" : "digit";

  const isPlan = labelled(/^Yes, (?:automatically|manually) accept edits/) || /to edit plan/.test(hints);
  if (heading === "Answer Questions" || (!whole && !isPlan && /^Enter to \w+ · /.test(hints))) {
    const [subject = OFF_SCREEN, ...rest] = blocks
      .map((block) => block.replace(HIDDEN, "").trim())
      .filter((block) => !/^(?:$|Answer Questions$|←|Enter to )/.test(block));
    if (/^Review your answers/.test(subject)) {
      return { ...base, kind: "question", subject, detail: rest.join("\n"), options: [enterOption("Submit answers")] };
    }
    const answers = options.length > 0 ? options : [enterOption("Type your answer", { field: {} })];
    return {
      ...base,
      kind: "question",
      subject: subject.replace(/ \(Select all that apply\)$/, ""),
      truncated: subject === OFF_SCREEN || blocks.some((block) => HIDDEN.test(block)),
      options: answers,
      choice,
    };
  }
  if (/^Ready to start implementation/.test(heading) || isPlan) {
    const shown = withoutBlankEnds(whole ? head.slice(1) : head);
    const body = shown.filter((row) => !HIDDEN.test(row.text));
    return {
      ...base,
      kind: "plan",
      subject: body[0]?.text.trim() ?? heading,
      detail: verbatim(body.slice(1)),
      truncated: !whole || body.length !== shown.length,
      choice,
    };
  }
  if (labelled(/^(?:Allow |Yes, allow )/)) return { ...base, ...permissionSubject(head, whole), kind: "permission" };
  if (labelled(/^Trust /)) return { ...base, kind: "trust", subject: blocks[0] ?? "" };
  if (own) return { ...base, kind: "question", subject: blocks.at(-1) ?? "", choice };
  if (labelled(/^(?:Sign in|Login) with|^Use Gemini API/) || /Gemini API Key$|^Waiting for auth/.test(heading)) {
    return { ...base, kind: "login", subject: blocks.find((block) => block.endsWith("?")) ?? heading };
  }
  if (labelled(/loop detection/))
    return { ...base, kind: "question", subject: blocks[0]?.replace(/^\? /, "") ?? "", detail: blocks[1] };
  if (labelled(/^Yes\b/)) return { ...base, kind: "permission", subject: blocks.join("\n"), truncated: true };
  return { ...base, kind: "menu", subject: heading, choice: "vertical" };
}
