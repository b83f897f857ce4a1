// Claude Code 2.1.14 to 2.1.358: pages that take the keyboard and have no dialog's frame.
import { readNumberedList } from "../../kit/option-list.js";
import { paragraphs, prose, type Row } from "../../kit/rows.js";
import type { ParsedDialog } from "../../kit/screen-reading.js";
import { isShellPrompt } from "../../kit/shell-prompt.js";

const LOGIN = /login method|Paste code here|to sign in|Detected a custom API key/i;

/** The pages of a first run stand below a picture that ends in a row of dots. */
export function readFirstRunPage(rows: readonly Row[]): ParsedDialog | undefined {
  const picture = rows.findLastIndex((row) => /^…{5}/.test(row.text));
  const page = rows.slice(picture + 1);
  if (picture < 0 || page.some(({ text }) => /^[─▔❯>●⏺]/.test(text) || isShellPrompt(text))) return undefined;
  const list = readNumberedList(page, { pointers: "❯" });
  const options = list?.options.some(({ selected }) => selected) ? list.options : [];
  const blocks = paragraphs(page.slice(0, options.length > 0 ? list?.start : undefined)).map(prose);
  const [subject, ...detail] = blocks;
  if (!subject || /\btrust (?:the|this)|Bypass Permissions/i.test(blocks.join(" "))) return undefined;
  const kind = LOGIN.test(blocks.join(" ")) ? "login" : "menu";
  return { kind, subject, detail: detail.join("\n"), options, choice: "vertical", hints: prose(page.slice(-1)) };
}

/** The page of a slash command, such as /help, opens with a rule or a box right under the command. */
export function readCommandPage(rows: readonly Row[]): ParsedDialog | undefined {
  const at = rows.findLastIndex(({ text }) => /^[^\s─╭│╰]/.test(text));
  const subject = /^[❯>] (\/[\w:-]+)/.exec(rows[at]?.text ?? "")?.[1];
  const page = rows.slice(at + 1);
  if (!subject || !/^[─╭]─/.test(page[0]?.text ?? "") || rows[at - 1]?.text.startsWith("──")) return undefined;
  // A command may also start a turn, and a choice could then approve a call. That is left to the general reader.
  if (/\bYes\b|Do you want|❯ \d\. /.test(prose(page))) return undefined;
  return { kind: "menu", subject, options: [], choice: "vertical", hints: prose(page.slice(-1)) };
}
