// pi 1.10.0 asks only for trust by itself. Extensions ask the rest, most through its own list, in words of their own.
import { isConsent, isRefusal, startsLikeRefusal } from "../../kit/labels.js";
import { isDialogLegend } from "../../kit/legend.js";
import { readNumberedList } from "../../kit/option-list.js";
import { indentOf, isBlank, paragraphs, prose, type Row, verbatim, withoutBlankEnds } from "../../kit/rows.js";
import {
  blockedBy,
  type ParsedDialog,
  type ParsedOption,
  type ScreenReading,
  undecidable,
} from "../../kit/screen-reading.js";

export const POINTER = /^ ?[→❯›▸▶] /;
const OWN_ANSWER = /^Type something\b/;

/** `rows` stand between the two rules. `cut` says that the upper one is off screen. */
export function readDialog(rows: readonly Row[], cut: boolean): ScreenReading | undefined {
  const groups = paragraphs(rows);
  const legend = groups.at(-1) ?? [];
  const hasLegend =
    legend.length <= 2 && isDialogLegend(prose(legend)) && !legend.some(({ text }) => POINTER.test(text));
  if (!hasLegend) return undefined;
  const body = withoutBlankEnds(rows).slice(0, -legend.length);
  const hints = prose(legend).replace(/\bescape\S* (?=cancel)/, "esc ");
  const dialog = readQuestion(body) ?? readList(body, cut);
  return blockedBy({ ...dialog, choice: "vertical", hints }, "A dialog has taken the place of the input.");
}

/** The top of a dialog whose options are off screen. It can only be dismissed. */
export function readClipped(rows: readonly Row[]): ScreenReading {
  const [heading, ...rest] = withoutBlankEnds(rows);
  if (!/\bcommand:$/i.test(heading?.text ?? ""))
    return undecidable("A dialog is open, and its options are off screen.");
  const shown = verbatim(rest, 1).trim();
  const subject = shown.replace(/\n\nAllow\?(?:\n\n.*Yes(?:\n.*No)?)?$/, "");
  return blockedBy(
    {
      kind: "permission",
      action: "command",
      subject,
      truncated: true,
      options: [],
      choice: "vertical",
      hints: "esc to cancel",
    },
    "An approval is open, and its options are off screen.",
  );
}

type Content = Omit<ParsedDialog, "choice" | "hints">;

/** The dialog of the `question` extension, which ends with a field. Its numbers are no keys. */
function readQuestion(body: readonly Row[]): Content | undefined {
  const fieldAt = body.findIndex(({ text }) => /^ Your answer:/.test(text));
  const list = readNumberedList(fieldAt < 0 ? body : body.slice(0, fieldAt), { pointers: ">→❯›▸" });
  const last = list?.options.at(-1);
  if (!list || !last || !OWN_ANSWER.test(last.label)) return undefined;
  // The command in an approval could hold such a list, but not at the dialog's end.
  const [end = ""] = withoutBlankEnds(body.slice(list.end))
    .slice(-1)
    .map(({ text }) => text);
  if (!(fieldAt < 0 ? end === "" : /^ *─+$/.test(end))) return undefined;
  last.label = last.label.replace(/ ✎$/, "");
  last.field =
    fieldAt < 0 ? { openKey: "Enter" } : { filled: body.slice(fieldAt + 1).some(({ text }) => /[^\s─]/.test(text)) };
  const options = list.options.map(({ number: _, ...option }) => option);
  return { kind: "question", subject: prose(body.slice(0, list.start)), options };
}

function readList(body: readonly Row[], cut: boolean): Content {
  // The options come last, so a pointer in the text above them is passed over.
  const list = paragraphs(body).at(-1) ?? [];
  const options = list.some(({ text }) => POINTER.test(text)) ? optionsOf(list) : [];
  const above = withoutBlankEnds(withoutBlankEnds(body).slice(0, options.length > 0 ? -list.length : undefined));
  const title = above[0]?.text.trim() ?? "A dialog";
  if (options.length > 0 && options.every(({ label }) => /^(?:Do not )?trust\b/i.test(label))) {
    const effectOf = (label: string): NonNullable<ParsedOption["effect"]> =>
      isRefusal(label) ? "deny" : label === "Trust (this session only)" ? "allow_once" : "allow_always";
    const trusts = options.map((option) => ({ ...option, effect: effectOf(option.label) }));
    return { kind: "trust", subject: title, detail: prose(above.slice(1)), options: trusts };
  }
  // An option that is not known may run the tool all the same, so a list with a yes or a no is an approval.
  if (!options.some(({ label }) => isConsent(label) || startsLikeRefusal(label) || /^block/i.test(label)))
    return { kind: "menu", subject: title, options };
  const parts = paragraphs(above);
  if (
    !cut &&
    parts.length >= 3 &&
    /\bcommand:$/i.test(prose(parts[0] ?? [])) &&
    prose(parts.at(-1) ?? []) === "Allow?"
  ) {
    const command = verbatim(above.slice(parts[0]?.length, -1), 1).trim();
    return {
      kind: "permission",
      action: "command",
      subject: command,
      truncated: /(?:…|\.{3})$/.test(command),
      options,
    };
  }
  // What another extension's words stand for is known only when a logged call is among them.
  const seen = above.filter((row) => !isBlank(row)).map(({ text }) => text.trim());
  return { kind: "permission", subject: seen.join("\n") || title, seen, truncated: true, options };
}

/** A wrapped label goes on left of the column in which labels start. */
function optionsOf(list: readonly Row[]): ParsedOption[] {
  const column = POINTER.exec(list.find(({ text }) => POINTER.test(text))?.text ?? "")?.[0].length ?? 0;
  const options: ParsedOption[] = [];
  for (const row of list) {
    const [selected, previous] = [POINTER.test(row.text), options.at(-1)];
    if (previous && !selected && indentOf(row) !== column) previous.label += ` ${row.text.trim()}`;
    else options.push({ label: row.text.replace(POINTER, "").trim(), selected });
  }
  return options;
}
