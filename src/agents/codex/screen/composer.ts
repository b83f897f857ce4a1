// The line in which a message is typed. Codex CLI 0.177.3 draws it between rules, and up to 0.172 with none.

import { BLANK_ROW, indentOf, isBlank, prose, type Row, sliceRow, styleAt, verbatim } from "../../kit/rows.js";
import { isShellPrompt } from "../../kit/shell-prompt.js";

export interface Composer {
  above: readonly Row[];
  draft: string | undefined;
  shellMode: boolean;
  footer: readonly Row[];
  /** Its rules or its footer show that it is not a past prompt with a dialog below. */
  certain: boolean;
}

const PROMPT = /^[^\w\s•◦■✔✗?↪⚠│╭╰](?: |$)/;
/** For a capture without colour, in which a placeholder is not dim. */
const PLACEHOLDER =
  /^(?:Ask Codex to do anything|Explain this codebase|Summarize recent commits|Implement \{feature\}|(?:Find and fix a bug in|Write tests for|Improve documentation in) @filename|Run \/review on my current changes|Use \/skills to list available skills)$/;
export const STATUS_FOOTER = / · [~/]|context (?:left|\d)|for shortcuts|to queue/i;
/** A footer, with a status line or a panel below it. */
const MAX_FOOTER_ROWS = 12;

/** Quoted text and the look-alike fields of dialogs are indented; the composer starts in column 0. */
export function findComposer(rows: readonly Row[]): Composer | undefined {
  const isRule = (row: Row): boolean => row.text.startsWith("───");
  const last = rows.findLastIndex((row) => isRule(row) || /^[^\w\s[](?: |$)/.test(row.text) || isShellPrompt(row.text));
  const ruled = isRule(rows[last] ?? BLANK_ROW);
  const start = ruled ? rows.findLastIndex((row, at) => at < last && indentOf(row) === 0) : last;
  const first = rows[start];
  if (
    !first ||
    isShellPrompt(first.text) ||
    !PROMPT.test(first.text) ||
    (ruled && !isRule(rows[start - 1] ?? BLANK_ROW))
  )
    return undefined;

  const end = ruled ? last : draftEnd(rows, start);
  const footer = rows.slice(ruled ? end + 1 : end).filter((row) => !isBlank(row));
  if (footer.length > MAX_FOOTER_ROWS || (!ruled && (footer.length === 0 || styleAt(first, 0).inverse)))
    return undefined;
  const text = verbatim(rows.slice(start, end).map((row) => sliceRow(row, 2))).trim();
  const ghost = styleAt(first, 2).dim || PLACEHOLDER.test(text);
  return {
    above: rows.slice(0, ruled ? start - 1 : start),
    draft: (!ghost && text) || undefined,
    shellMode: first.text.startsWith("!"),
    footer,
    certain: ruled || (footer.length <= 2 && STATUS_FOOTER.test(prose(footer))) || PLACEHOLDER.test(text),
  };
}

/** A draft may hold blank lines, so it ends at the one before the footer, or else at the first. */
function draftEnd(rows: readonly Row[], start: number): number {
  const status = rows.findLastIndex((row, at) => at > start && STATUS_FOOTER.test(row.text));
  const end =
    status < 0
      ? rows.findIndex((row, at) => at > start && isBlank(row))
      : rows.findLastIndex((row, at) => at < status && isBlank(row));
  return end > start ? end : rows.length;
}
