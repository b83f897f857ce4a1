// Claude Code 2.1.358: the dialogs that replace the input box.

import { offersApproval } from "../../kit/labels.js";
import { namesKey } from "../../kit/legend.js";
import { type OptionList, readNumberedList } from "../../kit/option-list.js";
import { BLANK_ROW, indentOf, paragraphs, prose, type Row, verbatim, withoutBlankEnds } from "../../kit/rows.js";
import type { DialogSubject, ParsedDialog } from "../../kit/screen-reading.js";
import { isShellPrompt } from "../../kit/shell-prompt.js";
import { readForm, readPointerList } from "./lists.js";
import { readOlderQuestion } from "./older-question.js";
import { permissionSubject } from "./permission.js";

const STASH_NOTICE = /Send or clear your message/;
/** A task list or a status line below a dialog is never taller than this. */
const MAX_PANEL_ROWS = 14;
const TRUST =
  /^(?:Trust this|Do you trust|Accessing workspace|Adding a new director|WARNING: Claude Code running in|(?:\d+ )?New MCP servers? found|Allow external|Enable auto mode)/i;
const LOGIN = /^(?:Login|Detected a custom API key)|Select login method|Paste code here/;

/** The frame's top rule is off screen when the dialog is tall. */
export function readDialog(screen: readonly Row[], cols: number): ParsedDialog | undefined {
  const { rows, hints } = downToLegend(screen);
  const older = readOlderQuestion(rows, hints);
  if (older) return older;
  const top = rows.findLastIndex((row) => /^(?:─{3}|▔{3})/.test(row.text));
  const frame = withoutBlankEnds(rows.slice(top + 1));
  if (frame.some((row) => indentOf(row) === 0 && !row.text.startsWith("╌"))) return undefined;
  if (!hints && !frame.some((row) => /^ +❯ \d+\. /.test(row.text))) return undefined;
  const heading = frame[0]?.text.trim() ?? "";
  const titled = (pattern: RegExp): boolean => top >= 0 && pattern.test(heading);
  if (titled(/^MCP server .* requests|^MCP server “/)) return { ...readForm(frame), hints };

  const isPermission =
    frame.some((row) => /^(?:╌| Do you want to )/.test(row.text)) || (top < 0 && /tab to amend/.test(hints));
  const asks = /^Ask(?: |$)/.test(heading) && (top >= 0 || !isPermission);
  const list = readList(frame, cols, isPermission && !asks);
  const head = frame.slice(0, list?.start);
  const options = list?.options ?? [];
  const editing = list !== undefined && isEditing(frame.slice(list.start, list.end));
  // A note can be added to the first option: "Yes, use pnpm".
  if (editing && options[0]?.selected && /^Yes, /.test(options[0].label) && isPermission)
    options[0].effect = "allow_once";
  const scrolls =
    (list !== undefined && /\+\d+ more option|↓ \d+(?:\. | more(?! line))/.test(prose(frame.slice(list.start)))) ||
    (options[0]?.number ?? 1) > 1;
  const base = { options, hints, scrolls, choice: options[0]?.number && !editing ? "digit" : "vertical" } as const;

  if (asks || (top < 0 && !isPermission && options[0]?.number && /enter to select|space to toggle/.test(hints))) {
    return { ...base, ...question(frame, list, asks), kind: "question" };
  }
  // Up to 2.1.30 a plan stood between the dashed rules of a permission, and an empty one was not shown.
  const offersModes = options.some(({ label }) => /^Yes,(?: and)? manually approve edits$/.test(label));
  if (titled(/^Exit plan mode\?$/)) return { ...base, kind: "plan", subject: heading, unnamed: true, truncated: true };
  if (isPermission && list && !offersModes) {
    const subject = permissionSubject(head, top >= 0);
    const hides = /[↑↓] \d+ more lines?/.test(prose(frame.slice(list.end - 1))) && subject.action === "edit";
    return { ...base, ...subject, truncated: subject.truncated || hides, kind: "permission" };
  }
  if (offersModes || titled(/^Ready to code/) || /Would you like to proceed\?$/.test(prose(head)))
    return { ...base, ...plan(head, options), kind: "plan" };
  const blocks = paragraphs(head).map(prose);
  if (
    titled(TRUST) ||
    options.some(({ label }) => /^Yes, I (?:trust|accept)|^Use this MCP server|^Yes, add it/.test(label))
  ) {
    const folder = paragraphs(head).find((block) => /^\s*[/~]/.test(block[0]?.text ?? ""));
    const subject = folder ? folder.map((row) => row.text.trim()).join("") : (blocks[0] ?? heading);
    return { ...base, kind: "trust", subject, detail: blocks.join("\n"), choice: "vertical" };
  }
  if (top < 0 && !list) return undefined;
  if (LOGIN.test(prose(head)))
    return { ...base, kind: "login", subject: blocks.at(-1) ?? heading, detail: blocks[0], choice: "vertical" };
  // A yes-or-no choice that is not known may grant anything, so it gets a permission's caution.
  const kind = offersApproval(options.map(({ label }) => label).filter((label) => label !== "Not now"))
    ? "permission"
    : "menu";
  const detail = list ? prose(head.slice(1)).replace(/ ?↑ \d+ more$/, "") : undefined;
  return { ...base, kind, subject: heading, detail, truncated: kind === "permission", choice: "vertical" };
}

/** The rows down to the key legend, without a panel below it. Some pages have no legend. */
function downToLegend(screen: readonly Row[]): { rows: readonly Row[]; hints: string } {
  const blocks = paragraphs(screen.slice(-MAX_PANEL_ROWS - 4));
  const isOption = (row: Row): boolean => /^ *(?:❯ )?\d+\. /.test(row.text);
  for (const block of blocks.toReversed()) {
    // A status line may follow the legend with no blank row between them.
    const end = block.findLastIndex((row) => indentOf(row) > 0 || namesKey(row.text) || isOption(row)) + 1;
    const last = block
      .slice(block.findLastIndex(isOption) + 1, end)
      .slice(-3)
      .filter((row) => !/^─/.test(row.text));
    if (block.slice(end).some((row) => isShellPrompt(row.text))) break;
    const hints = prose(last);
    if ((namesKey(hints) && !/^shift\+tab to approve[\w ]*$/.test(hints)) || STASH_NOTICE.test(hints))
      return { rows: screen.slice(0, screen.indexOf(block[end - 1] ?? BLANK_ROW) + 1), hints };
    if (block.some(isOption))
      return { rows: screen.slice(0, screen.indexOf(block[end - 1] ?? BLANK_ROW) + 1), hints: "" };
    if (block.some((row) => /^[─▔❯●⏺]/.test(row.text) || isShellPrompt(row.text))) break;
  }
  return { rows: screen, hints: "" };
}

function readList(frame: readonly Row[], cols: number, onlyWraps: boolean): OptionList | undefined {
  // A command or a diff stands between dashed rules, and may itself hold a list.
  const from = frame.findLastIndex((row) => row.text.startsWith("╌")) + 1;
  const rest = frame.map((row, at) => (at < from ? BLANK_ROW : row));
  const pointer = rest.findLastIndex((row) => /^ {1,4}❯ /.test(row.text));
  const numbered = pointer < 0 || /^ +❯ +(?:\d+\.|Submit$|Next$)/.test(rest[pointer]?.text ?? "");
  return numbered ? readNumberedList(rest, { pointers: "❯", onlyWraps }) : readPointerList(rest, pointer, cols);
}

/** An open text field draws its cursor in inverse, and would swallow a digit. */
function isEditing(rows: readonly Row[]): boolean {
  return rows.some((row) => row.runs.some(({ from, style }) => style.inverse && from > 0));
}

function question(
  frame: readonly Row[],
  list: OptionList | undefined,
  hasTabs: boolean,
): Pick<ParsedDialog, "subject" | "detail"> {
  const blocks = paragraphs(frame.slice(0, list?.start));
  const text = (hasTabs ? blocks.slice(1) : blocks).map((block) => prose(block).replace(/(^| )│ /g, "$1")).join("\n");
  const options = list?.options ?? [];
  if (options[0]?.label === "Submit answers") return { subject: "Review your answers", detail: text };
  // Once it is typed into, the last option shows the text in place of its label.
  const own =
    options.find(({ label }) => /^Type something/.test(label)) ??
    (frame.some((row) => /\+\d+ more option/.test(row.text)) ? undefined : options.at(-1));
  if (own) own.field = { filled: !/^Type something/.test(own.label) };
  const button = /^ +(❯ +)?(Submit|Next)$/.exec(frame[list?.end ?? -1]?.text ?? "");
  if (button?.[2]) options.push({ label: button[2], selected: button[1] !== undefined, submits: true });
  return { subject: text };
}

function plan(head: readonly Row[], options: ParsedDialog["options"]): DialogSubject {
  const isRule = (row: Row): boolean => /^ *[╌─]{3}/.test(row.text);
  const opening = head.findIndex((row) => /^ *╌{3}/.test(row.text));
  // With the heading off screen, the first dashed rule is the one that closes the plan.
  const opened = opening >= 0 && head.slice(0, opening).some((row) => /Ready to code|Here is Claude/.test(row.text));
  const from = opened ? opening + 1 : 0;
  const to = head.findIndex((row, at) => at >= from && isRule(row));
  const shown = withoutBlankEnds(head.slice(from, to < 0 ? undefined : to));
  const body = shown.map((row) => ({ ...row, text: row.text.replace(/ +[↑↓]$/, "") }));
  const truncated = !opened || !/^ *╌/.test(head[to]?.text ?? "") || shown.some((row) => / [↑↓]$/.test(row.text));
  const feedback = options.at(-1);
  if (feedback && !/^(?:Yes|No)\b/.test(feedback.label)) {
    Object.assign(feedback, { label: feedback.label.replace(/ shift\+tab to.*/, ""), field: {}, effect: "other" });
  }
  return { subject: body[0]?.text.trim() ?? "A plan", detail: verbatim(body.slice(1), 3), truncated };
}
