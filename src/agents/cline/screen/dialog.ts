// The two dialogs of Cline 3.0.76. They have no frame, and stand between the conversation and the footer.
import { indentOf, isBlank, paragraphs, prose, type Row, sliceRow, styleAt, verbatim } from "../../kit/rows.js";
import { blockedBy, type DialogSubject, type ParsedOption, type ScreenReading } from "../../kit/screen-reading.js";
import type { Snapshot } from "../../kit/snapshot.js";

/** In the conversation, only a bullet stands this far to the left. */
const HEADING = /^ ?(?:Cline (?:needs|wants|is asking|has a question)|Approve tool call)/;
const BUTTON = /\[(\w)\] (\S+(?: \S+)*)/g;
const POINTER = /^ {1,3}[>❯›▸→] /;
const FOOTER = /\bPlan\b.{1,6}\bAct\b/;
const LABEL_COLUMN = 4;
/** It shows no legend, but Escape backs out of both. */
const HINTS = "esc to cancel";

export function readDialog(rows: readonly Row[], { cols }: Snapshot): ScreenReading | undefined {
  // The model writes what follows the first heading, and could put another one there.
  const heading = rows.findIndex(({ text }) => HEADING.test(text));
  if (heading < 0) return undefined;
  const footer = rows.findLastIndex(({ text }) => FOOTER.test(text));
  const body = rows.slice(heading + 1, footer > heading ? footer : undefined);
  return /question/.test(rows[heading]?.text ?? "") ? readQuestion(body, cols) : readPermission(body);
}

function readPermission(body: readonly Row[]): ScreenReading | undefined {
  const buttons = body.findLastIndex(({ text }) => /^ *\[\w\] \S.* \[\w\] \S/.test(text));
  if (buttons < 0) return undefined;
  // Enter approves and no arrow changes that, so no option counts as the selected one.
  const options = [...(body[buttons]?.text.matchAll(BUTTON) ?? [])].map(([, hotkey = "", label = ""]) => ({
    label,
    hotkey,
    keys: [hotkey],
    selected: false,
  }));
  const shown = body.slice(0, buttons).filter((row) => !isBlank(row));
  const [tool, ...details] = /^ ?\S.*\?$/.test(shown[0]?.text ?? "") ? shown.slice(1) : shown;
  // It clips whatever does not fit with no mark, and never shows a diff. Only the log can tell the whole.
  const subject = { ...subjectOf(tool?.text.trim() ?? "", details), truncated: true };
  return blockedBy(
    { kind: "permission", ...subject, options, choice: "horizontal", hints: HINTS },
    "Cline asks for approval of a tool call.",
  );
}

function subjectOf(tool: string, details: readonly Row[]): DialogSubject {
  const unwrapped = details.map(({ text }) => text.trim()).join("");
  switch (tool) {
    case "run_commands":
      return { action: "command", subject: verbatim(details, 3).replace(/^\$ /gm, ""), overdrawn: true };
    case "editor":
      return { action: "edit", subject: unwrapped };
    case "apply_patch":
      return { action: "edit", subject: prose(details) || tool, unnamed: true };
    case "read_files":
      return { action: "read", subject: verbatim(details, 3) };
    case "fetch_web_content":
      return { action: "fetch", subject: unwrapped };
    default:
      return { action: "tool", subject: tool.replace("__", ".") || "A tool call", detail: prose(details) || undefined };
  }
}

function readQuestion(body: readonly Row[], cols: number): ScreenReading | undefined {
  const groups = paragraphs(body);
  const at = groups.findLastIndex((group) => group.some(({ text }) => POINTER.test(text)));
  const list = groups[at] ?? [];
  // In a low pane no blank row parts the question from its options.
  const start = list.findLastIndex((row) => indentOf(row) <= 1) + 1;
  const options: ParsedOption[] = [];
  for (const [index, row] of list.slice(start).entries()) {
    const [words, option] = [sliceRow(row, LABEL_COLUMN).text.trim(), options.at(-1)];
    if (option && continues(row, list[start + index - 1], cols)) option.label += ` ${words}`;
    else options.push({ label: words, selected: POINTER.test(row.text) });
  }
  const last = options.at(-1);
  if (!last) return undefined;
  const empty = /^Type a response/.test(last.label);
  // The field is open as soon as it is selected, and ignores a paste.
  if (empty || (last.selected && last.label.endsWith("|"))) last.field = { filled: !empty, typed: true };
  const subject = prose([...groups.slice(0, at).flat(), ...list.slice(0, start)]);
  return blockedBy({ kind: "question", subject, options, choice: "vertical", hints: HINTS }, "Cline asks a question.");
}

/** An option's first row has a colour of its own where the pointer would stand. Without colours, only a full row wraps. */
function continues(row: Row, above: Row | undefined, cols: number): boolean {
  if (POINTER.test(row.text) || styleAt(row, 2).foreground !== styleAt(row, 3).foreground) return false;
  const [word = ""] = row.text.trim().split(" ", 1);
  const full = (above?.text.length ?? 0) + word.length >= cols - LABEL_COLUMN;
  const aboveIsMarked = above !== undefined && styleAt(above, 2).foreground !== styleAt(above, 3).foreground;
  return !/^ *Type a response/.test(row.text) && (full || (aboveIsMarked && /[^\x20-\x7e]/.test(above.text)));
}
