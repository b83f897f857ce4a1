// Claude Code 2.1.358: a permission dialog has a title, its subject between dashed rules, then the question.
import { prose, type Row, verbatim, withoutBlankEnds } from "../../kit/rows.js";
import type { ParsedDialog } from "../../kit/screen-reading.js";

type Subject = Pick<ParsedDialog, "subject" | "action" | "detail" | "truncated">;

/** `head` is the dialog down to its options; `framed` says that its top is on screen. */
export function permissionSubject(head: readonly Row[], framed: boolean): Subject {
  const rules = head.flatMap((row, at) => (row.text.startsWith("╌") ? [at] : []));
  const close = rules.at(-1) ?? head.length;
  const open = rules.length > 1 ? (rules[0] ?? -1) : -1;
  const [title = "", ...about] = withoutBlankEnds(head.slice(0, Math.max(open, 0))).map((row) => row.text.trim());
  const body = verbatim(head.slice(open + 1, close), 1).replace(/^│ ?/gm, "");
  const question = prose(head.slice(close + 1));
  const truncated = open < 0 || /^\s*(?:…|\.\.\.) ?\+?\d+ (?:more )?lines/m.test(body);

  const file = /Do you want to (?:make this edit to|create|overwrite) (.+)\?$/.exec(question)?.[1];
  if (file) {
    const path = (framed ? about : [title, ...about].filter((line) => !/^\w+ file\b/.test(line))).join("");
    return { action: "edit", subject: path || file, detail: body, truncated: !framed };
  }
  const url = /allow Claude to fetch this content\?$/.test(question)
    ? /^url: ([\s\S]*?)(?:\nprompt:|$(?![\s\S]))/.exec(body)?.[1]
    : undefined;
  if (url) return { action: "fetch", subject: url.replace(/\s/g, ""), detail: body, truncated };
  if (framed && /^Read file/.test(title)) {
    return { action: "read", subject: body.replaceAll("\n", "").replace(/^Read\((.*)\)$/, "$1"), truncated };
  }
  const tool =
    /^About the (.*? Tool):/.exec(question)?.[1] ??
    /^(.*?):? \(MCP\)$/.exec((framed ? about : [title, ...about]).join(" "))?.[1];
  if (tool && !/^Bash/.test(title)) return { action: "tool", subject: tool, detail: body, truncated };
  const detail = [about.join(" ").replace(/^│ /, ""), question.replace(/ ?Do you want to proceed\?$/, "")]
    .filter(Boolean)
    .join("\n");
  return { action: framed && /^Tool use/.test(title) ? "tool" : "command", subject: body, detail, truncated };
}
