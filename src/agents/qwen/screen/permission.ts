// Qwen Code 0.24.4: a permission has the call's heading, its subject further in, and then the question.
import { editedFile, HIDDEN_LINES, urlsToFetch } from "../../kit/genai/permission.js";
import { indentOf, isBlank, paragraphs, prose, type Row, verbatim, withoutBlankEnds } from "../../kit/rows.js";
import type { DialogSubject } from "../../kit/screen-reading.js";

const HIDDEN = new RegExp(HIDDEN_LINES);

/**
 * `head` is the dialog down to its options, and `whole` says that its top is on screen. Qwen Code clips rows at the right with no mark, and has been seen to lose
 * an `&&` that way. So nothing on the screen counts as whole, and the logged call has to complete it.
 */
export function permissionSubject(head: readonly Row[], whole: boolean): DialogSubject {
  const blocks = paragraphs(head);
  const asking = blocks.at(-1) ?? [];
  const question = prose(asking);
  const heading = prose(blocks[0] ?? []).replace(/ ←(?= |$)/, "");
  const [, tool = "", about = ""] = (whole && /^\? +(\S+) *(.*)/.exec(heading)) || [];
  const between = head.slice(tool ? blocks[0]?.length : 0, -asking.length).filter((row) => !HIDDEN.test(row.text));
  const margin = indentOf(asking[0] ?? { text: "", runs: [] });
  const text = prose(head);
  const known = (subject: DialogSubject): DialogSubject => ({ ...subject, truncated: true });

  const requested = head.findIndex((row) => /^ {0,5}Approval requested by .*:$/.test(row.text));
  if (requested >= 0 && !tool) return known(subagentSubject(head.slice(requested + 1)));
  const [, server, name] = /MCP Server: (\S+) Tool: (\S+)/.exec(prose(between)) ?? [];
  if (tool === "Shell" || /^Allow execution of:/.test(question))
    return known({ action: "command", subject: verbatim(commandRows(between, margin), margin + 2) || about });
  if (name)
    return known({ action: "tool", subject: `${server}.${name}`, detail: about.replace(/^\(.*? MCP Server\) ?/, "") });
  if (/^Apply this change/.test(question)) {
    const file = editedFile(about);
    return known({ action: "edit", subject: file || "A file", unnamed: !file, detail: verbatim(between, margin) });
  }
  const urls = urlsToFetch(text);
  if (urls) return known({ action: "fetch", subject: urls });
  if (/^Read(?:File)?$/.test(tool)) return known({ action: "read", subject: about });
  // Without an action, no logged call is taken for it.
  if (!tool) return known({ subject: text });
  return known({ action: "tool", subject: tool, detail: verbatim(between, margin + 2) || about });
}

/** A subagent's dialog is compact: its last few calls, then a command, a diff or a server's tool, then the question. */
function subagentSubject(rows: readonly Row[]): DialogSubject {
  const start = rows.findIndex((row) => !/^ *[✔✖○]/.test(row.text));
  const shown = withoutBlankEnds(rows.slice(start, -1).filter((row) => !HIDDEN.test(row.text)));
  const text = verbatim(shown, Math.min(...shown.map(indentOf)));
  const [, server, name] = /^MCP Server: (\S+)\s+Tool: (\S+)$/.exec(text) ?? [];
  if (name) return { action: "tool", subject: `${server}.${name}` };
  if (/Apply this change/.test(rows.at(-1)?.text ?? ""))
    return { action: "edit", subject: "A file", unnamed: true, detail: text };
  return { action: "command", subject: text };
}

/** The heading repeats the command, blank lines and all, but less far in. Warnings stand below the command. */
function commandRows(rows: readonly Row[], margin: number): Row[] {
  const isInside = (row: Row): boolean => indentOf(row) >= margin + 2;
  const end = rows.findLastIndex((row) => isInside(row) && !isBlank(row) && !/^ *⚠/.test(row.text)) + 1;
  const outside = rows.findLastIndex((row, at) => at < end && !isInside(row));
  const start = outside < 0 ? 0 : rows.findIndex((row, at) => at > outside && isBlank(row));
  return start < 0 ? [] : rows.slice(start, end);
}
