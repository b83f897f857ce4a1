// Qwen Code 0.24.4: a dialog stands in place of the input box, under the heading of its tool call. Only menus have a frame.
import { HIDDEN_LINES } from "../../kit/genai/permission.js";
import { isDialogLegend } from "../../kit/legend.js";
import { enterOption, readNumberedList } from "../../kit/option-list.js";
import { isBlank, paragraphs, prose, type Row, verbatim, withoutBlankEnds } from "../../kit/rows.js";
import { blockedBy, type ParsedDialog, type ParsedOption, type ScreenReading } from "../../kit/screen-reading.js";
import { permissionSubject } from "./permission.js";

const HIDDEN = new RegExp(HIDDEN_LINES);
const LOGIN = /authenticat|connect a provider/i;
const OWN_ANSWER = /^(?:> ?)?Type something/;
/** What starts a message, a finished call or the input box, none of which follows an open dialog. */
const LATER = /^ {0,2}(?:[◆✦✕>*!]\ufe0e?(?: |$))|^──/;

type Base = Pick<ParsedDialog, "options" | "hints" | "choice">;

export function readDialog(shown: readonly Row[]): ScreenReading | undefined {
  const rows = withoutNextCalls(shown.map(plainRow));
  const list = readNumberedList(rows, { pointers: "›●" });
  if (!list?.options.some(({ selected }) => selected)) return unnumberedMenu(shown);
  const after = rows.slice(list.end);
  if (after.some((row) => LATER.test(row.text))) return undefined;
  const hints =
    paragraphs(after)
      .map(prose)
      .find(isDialogLegend)
      ?.replace(/\b(Esc): /, "$1 ") ?? "";
  // The dialog belongs to the last entry of the conversation, or to the last frame.
  const framed = /^ {0,3}│/.test(shown[list.start]?.text ?? "");
  const top = (framed ? shown : rows).findLastIndex(
    (row, at) => at < list.start && (framed ? /^ {0,3}╭/ : /^ {0,2}\S/).test(row.text),
  );
  const head = withoutBlankEnds(rows.slice(Math.max(0, top), list.start));
  const dialog = classify(head, { options: list.options, hints, choice: "digit" }, top >= 0);
  return blockedBy(dialog, "A list of options stands in place of the input box.");
}

/** The choice of a provider is a frame at the end of the screen, with a paragraph for each option and no numbers. */
function unnumberedMenu(shown: readonly Row[]): ScreenReading | undefined {
  const top = shown.findLastIndex((row) => /^ {0,3}╭/.test(row.text));
  const rows = shown.slice(Math.max(0, top)).map(plainRow);
  const [heading = [], ...blocks] = paragraphs(rows);
  const column = blocks.map(([first]) => /^ *(?=› )/.exec(first?.text ?? "")?.[0].length).find(Boolean);
  if (top < 0 || !column || rows.some((row) => LATER.test(row.text))) return undefined;
  const options = blocks
    .filter(([first]) => first && first.text.search(/[^ ›]/) === column + 2)
    .map(([first, ...rest]) => ({
      label: first?.text.slice(column + 2) ?? "",
      description: prose(rest) || undefined,
      selected: first?.text[column] === "›",
    }));
  const subject = prose(heading);
  return blockedBy(
    { kind: LOGIN.test(subject) ? "login" : "menu", subject, options, choice: "vertical", hints: "" },
    "A framed list stands in place of the input box.",
  );
}

/** The conversation can be scrolled away from its dialog, while the status row stays. */
export function hiddenDialog(rows: readonly Row[]): ScreenReading | undefined {
  if (!rows.some((row) => /^ {0,2}\S+ +Waiting for user confirmation/.test(row.text))) return undefined;
  const subject = "A dialog that is off screen";
  return blockedBy(
    { kind: "permission", subject, truncated: true, options: [], choice: "vertical", hints: "" },
    "The status row says that a dialog waits, but its options are out of sight.",
  );
}

/** The calls that wait their turn stand below the dialog, and the model could have drawn options into them. */
function withoutNextCalls(rows: readonly Row[]): readonly Row[] {
  const pointer = rows.findIndex((row) => /^ {3}› \d/.test(row.text));
  const next = rows.findIndex((row, at) => pointer >= 0 && at > pointer && /^ {0,2}\? /.test(row.text));
  return next < 0 ? rows : rows.slice(0, next);
}

/** Blanks out a frame and the tick that flashes up after a choice, and puts a number in front of its tick box. */
function plainRow(row: Row): Row {
  const text = row.text
    .replace(/^ {0,3}[╭╰]─.*/, "")
    .replace(/^ {0,3}│/, (side) => " ".repeat(side.length))
    .replace(/^( {0,8})[❯›»▸▶➤](?= (?:\[.\] )?\d)/, "$1›")
    .replace(/^([ ›]+\d{1,2}\. .*) ✓$/, "$1")
    .replace(/^([ ›]+)(\[.\] )(\d{1,2}\. )/, "$1$3$2");
  return { ...row, text: text.trimEnd() };
}

function classify(head: readonly Row[], base: Base, whole: boolean): ParsedDialog {
  const { options, hints } = base;
  const blocks = paragraphs(head).map(prose);
  // Without its top, the dialog starts with something that the model wrote.
  const heading = (whole && blocks[0]) || "";
  const labelled = (pattern: RegExp): boolean => options.some(({ label }) => pattern.test(label));

  // The model writes a question's options, so they could read like those of any other dialog.
  if (/^\? +AskUserQuestion/.test(heading) || (!whole && /Navigate \|/.test(hints))) return question(blocks, base);
  if (labelled(/^No, keep planning/) || /^\? +ExitPlanMode/.test(heading)) {
    const shown = withoutBlankEnds(head.slice(whole ? head.findIndex(isBlank) + 1 : 0, -1));
    const [title, ...rest] = shown.filter((row) => !HIDDEN.test(row.text) && !/^ *o open full plan/.test(row.text));
    const truncated = !whole || shown.some((row) => HIDDEN.test(row.text) || /\d+ more lines/.test(row.text));
    return { ...base, kind: "plan", subject: title?.text.trim() ?? heading, detail: verbatim(rest, 5), truncated };
  }
  if (labelled(/^Trust /))
    return { ...base, kind: "trust", subject: head.find((row) => row.text.endsWith("?"))?.text.trim() ?? heading };
  if (heading.startsWith("? ") || labelled(/^(?:Yes, allow|Allow once|Always allow|No, suggest)/))
    return { ...base, ...permissionSubject(head, whole), kind: "permission" };
  if (labelled(/loop detection/)) return { ...base, kind: "question", subject: heading };
  if (labelled(/^Yes\b/)) return { ...base, kind: "permission", subject: blocks.join("\n"), truncated: true };
  const kind = LOGIN.test(blocks.join(" ")) || labelled(/OAuth|^API Key/) ? "login" : "menu";
  return { ...base, kind, subject: head[0]?.text.trim() ?? "", choice: "vertical" };
}

function question(blocks: readonly string[], base: Base): ParsedDialog {
  const subject = blocks.at(-1) ?? "";
  const [submit] = base.options;
  if (submit?.label === "Submit answers") {
    const options = submit.selected ? [enterOption(submit.label)] : base.options;
    return { ...base, kind: "question", subject, detail: blocks.at(-2), options, choice: "vertical" };
  }
  // The last option is a text field, which shows its text in place of its label.
  const options = base.options.map(
    (option, at, all): ParsedOption =>
      at === all.length - 1
        ? { ...option, label: option.label.replace(/^> ?/, ""), field: { filled: !OWN_ANSWER.test(option.label) } }
        : option,
  );
  const several = options.some(({ checked }) => checked !== undefined);
  return {
    ...base,
    kind: "question",
    subject,
    options,
    // A digit ticks nothing, and would be typed into a selected field.
    choice: several || options.at(-1)?.selected ? "vertical" : "digit",
    ...(several && { toggleKey: "Space", nextPageKey: "Enter" }),
  };
}
