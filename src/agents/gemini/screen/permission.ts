// Gemini CLI 0.72.0: a permission dialog has a heading, its subject in an inner box, then the question.
import { editedFile, HIDDEN_LINES, urlsToFetch } from "../../kit/genai/permission.js";
import { isBlank, prose, type Row, sliceRow, verbatim } from "../../kit/rows.js";
import type { DialogSubject } from "../../kit/screen-reading.js";

const ELISION = new RegExp(`^${HIDDEN_LINES}`);

/** `head` is the box down to its options; `whole` says that its top is on screen. */
export function permissionSubject(head: readonly Row[], whole: boolean): DialogSubject {
  const inner = head
    .filter((row) => row.text.startsWith("│"))
    .map((row) => sliceRow(row, 2, row.text.endsWith("│") ? -1 : undefined));
  const outer = head.filter((row) => !/^[│╭╰]/.test(row.text) && !isBlank(row));
  const text = prose(outer);
  const body = verbatim(inner.filter((row) => !ELISION.test(row.text)));
  const [, tool, about = ""] =
    /^\? +(\S+) +(.*)/.exec(outer.find((row) => row.text.startsWith("? "))?.text ?? "") ?? [];
  const cut = head.some((row) => new RegExp(HIDDEN_LINES).test(row.text));
  const grant = /allow access to the following\?/.test(text) ? "widens the sandbox" : undefined;
  // The heading is the model's own description, so the question below it decides first.
  if (outer.some((row) => /^Allow execution of(?! MCP)/.test(row.text)) || tool === "Shell") {
    const truncated = !head.some((row) => row.text.startsWith("╭")) || cut;
    const known = grant !== undefined || outer.some((row) => /^Allow execution of/.test(row.text));
    const detail = grant ? verbatim(outer.slice(1)) : about === body ? undefined : about;
    return { action: "command", subject: body || about, detail, grant, truncated: truncated || !known };
  }
  if (outer.some((row) => row.text === "Apply this change?")) {
    const file = editedFile(about);
    return {
      action: "edit",
      subject: file || "A file",
      detail: body,
      unnamed: !file,
      truncated: cut || !whole || !file || /…|\.\.\./.test(file),
    };
  }
  const [, name, server] = /MCP tool "([^"]+)" from server "([^"]+)"/.exec(text) ?? [];
  if (name && inner.length === 0) return { action: "tool", subject: `${server}.${name}`, detail: about };
  const urls = urlsToFetch(text);
  if (urls) return { action: "fetch", subject: urls };
  return { action: "tool", subject: text, detail: body, grant, truncated: !whole || cut || !name };
}
