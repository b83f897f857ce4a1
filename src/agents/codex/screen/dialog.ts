// Codex CLI 0.177.3: the dialogs that replace the composer. They have no frame; two blank rows set them off.

import { isDialogLegend } from "../../kit/legend.js";
import { enterOption, readNumberedList } from "../../kit/option-list.js";
import {
  BLANK_ROW,
  indentOf,
  isBlank,
  paragraphs,
  prose,
  type Row,
  styleAt,
  withoutBlankEnds,
} from "../../kit/rows.js";
import type { ParsedDialog, ParsedOption } from "../../kit/screen-reading.js";
import { approvalSubject, planSubject, toolSubject } from "./approval.js";

const HINTS =
  /\b(?:enter|esc)(?:\/esc)? (?:to )?(?:confirm|cancel|select|back|close|submit|continue|interrupt|clear|open|quit|exit|resume|save|skip)|\bq (?:to )?(?:quit|close)|[←↑].* esc\b/i;
const QUESTION_HINTS = /submit (?:answer|all)|to (?:add|clear) notes|\^\] skip|to decline/;

/** A status line or a panel below a dialog is never taller than this. */
const MAX_PANEL_ROWS = 8;

export function readDialog(screen: readonly Row[]): ParsedDialog | undefined {
  const isLegend = (row: Row): boolean =>
    /^ {0,2}(?!\d+\. )[^\s›]/.test(row.text) && (HINTS.test(row.text) || isDialogLegend(row.text));
  const lastLegend = screen.findLastIndex((row, at) => at >= screen.length - MAX_PANEL_ROWS && isLegend(row));
  const panel = screen.findIndex((row, at) => lastLegend >= 0 && at > lastLegend && isBlank(row));
  const rows = panel > 0 && screen.slice(panel).every((row) => indentOf(row) > 0) ? screen.slice(0, panel) : screen;
  const legend = rows.findIndex((row, at) => at >= rows.length - 4 && isLegend(row));
  const hints = legend < 0 ? "" : prose(rows.slice(legend));
  const body = legend < 0 ? rows : rows.slice(0, legend);
  const isApproval =
    /^Press enter to confirm or esc to cancel/.test(hints) ||
    body.slice(-12).some((row) => /^[› ] 1\. Yes, .*\(y\)$/.test(row.text));
  const found = readNumberedList(body, { pointers: "›>", onlyWraps: isApproval });
  // A list with a message or a prompt after it is part of the conversation.
  const live =
    found?.options.some(({ selected }) => selected) && !body.slice(found.end).some((row) => /^[›•■▸] /.test(row.text));
  const list = live && found && body.length - found.end <= 8 ? found : undefined;
  if (!hints && !(list && body.slice(list.start, list.end).some((row) => styleAt(row, indentOf(row)).inverse)))
    return undefined;

  const above = body.slice(0, list?.start);
  const head = headOf(above);
  const blocks = paragraphs(head).map(prose);
  const options = list?.options ?? [];
  const base = { options, hints, choice: "vertical" } as const;
  const labelled = (pattern: RegExp): boolean => options.some(({ label }) => pattern.test(label));

  // An approval is told by its options alone, so that no command can make it pass for a harmless question.
  if (list && isApproval && options.some(({ label }) => /\((?:y|esc)\)$/.test(label))) {
    return {
      ...base,
      ...approvalSubject(above),
      kind: "permission",
      options: options.map(withHotkey),
      // No sign shows that a short pane has cut the list, but a whole one ends in a refusal.
      scrolls: options[0]?.number !== 1 || !/^No\b/.test(options.at(-1)?.label ?? ""),
      choice: "digit",
    };
  }
  const isApprovalForm =
    labelled(/^(?:Allow|Always allow)\b/) && !/^Question /.test(blocks[0] ?? "") && !/answer/.test(hints);
  if (!isApprovalForm && (QUESTION_HINTS.test(hints) || /^(?:Question|Field) \d+\/\d+/.test(blocks[0] ?? ""))) {
    return question(head, options, list ? body.slice(list.end) : [], hints);
  }
  const asksTrust =
    labelled(/^Trust\b|work in this folder/) || /Trust this folder\?|Do you trust/.test(blocks.join(" "));
  if (!asksTrust && labelled(/^(?:Allow|Always allow)\b/))
    return { ...base, ...toolSubject(head), kind: "permission", choice: "digit" };
  if (labelled(/^Yes, implement/)) return { ...base, ...planSubject(above), kind: "plan", choice: "digit" };
  if (asksTrust) {
    const folder = paragraphs(head)[0]?.filter((row) => row.text !== "  Folder access") ?? [];
    return {
      ...base,
      kind: "trust",
      subject: folder.map((row) => row.text.trim()).join(""),
      detail: blocks.slice(1).join("\n"),
    };
  }
  if (labelled(/^Sign in /) || /^Welcome to Codex/.test(prose(rows)))
    return { ...base, kind: "login", subject: "Sign in" };
  const heading =
    (/\bn new\b/.test(hints) ? rows[0] : head[0])?.text.trim().replace(/^>_ /, "").split(/ {2,}/)[0] ?? "";
  const scrolls = body.slice(-2).some((row) => row.text === "↓") || (options[0]?.number ?? 1) > 1;
  return { ...base, kind: "menu", subject: heading, detail: list && prose(head.slice(1)), scrolls };
}

/** The dialog's rows above its options: back to two blank rows, or to the conversation's last entry. */
function headOf(above: readonly Row[]): Row[] {
  const rows = withoutBlankEnds(above);
  const edge = rows.findLastIndex(
    (row, at) => /^[›•■▸] /.test(row.text) || (isBlank(row) && isBlank(rows[at - 1] ?? BLANK_ROW)),
  );
  return withoutBlankEnds(rows.slice(edge + 1));
}

function withHotkey(option: ParsedOption): ParsedOption {
  const [, label = option.label, hotkey] = /^(.*) \((\w|esc)\)$/.exec(option.label) ?? [];
  return { ...option, label, hotkey: hotkey === "esc" ? "Escape" : hotkey };
}

function question(head: readonly Row[], options: ParsedOption[], notes: readonly Row[], hints: string): ParsedDialog {
  const field = head.findIndex((row) => /^ {2}───/.test(row.text));
  const lines = head.slice(0, field < 0 ? undefined : field);
  const page = /^(?:Question|Field) \d+\/\d+/.exec(lines[0]?.text.trim() ?? "")?.[0];
  const blocks = paragraphs(lines.filter((row) => !/^ {2}(?:(?:Question|Field) \d+\/\d+|Server: )/.test(row.text))).map(
    prose,
  );
  const notesOpen = /clear notes/.test(hints);
  const entry = field < 0 ? BLANK_ROW : (head[field + 1] ?? BLANK_ROW);
  const own = options.at(-1);
  if (own && /^None of the above/.test(own.label))
    own.field = { openKey: notesOpen ? undefined : "Tab", filled: notes.some(holdsText) };
  else if (own && /\^\] skip/.test(hints)) own.field = {};
  return {
    kind: "question",
    subject: blocks[0] ?? "",
    detail: [page, ...blocks.slice(1)].filter(Boolean).join("\n"),
    options: options.length > 0 ? options : [enterOption("Type your answer", { field: { filled: holdsText(entry) } })],
    choice: notesOpen || (own?.field && own.selected) ? "vertical" : "digit",
    scrolls: /\boption \d+\/\d+/.test(`${prose(notes)} ${hints}`),
    hints,
  };
}

/** A field's row, with more in it than its dim placeholder. */
function holdsText(row: Row): boolean {
  return /^ {2}› \S/.test(row.text) && !styleAt(row, 4).dim;
}
