// Claude Code 2.1.358: a permission dialog has a title, its subject between dashed rules, then the question.
import { indentOf, paragraphs, prose, type Row, styleAt, verbatim, withoutBlankEnds } from "../../kit/rows.js";
import { type DialogSubject, OWNER_WANTS_ASKING } from "../../kit/screen-reading.js";

const COMMAND_TITLE = /^(?:Bash|PowerShell|Shell) command\b/;
const ELISION = /^\s*(?:…|\.\.\.) ?\+?\d+ (?:more )?lines/m;

interface Parts {
  title: string;
  about: string[];
  body: string;
  question: string;
  /** The start of the body is on screen. */
  opened: boolean;
}

/** `head` is the dialog down to its options; `framed` says that its top is on screen. */
export function permissionSubject(head: readonly Row[], framed: boolean): DialogSubject {
  const ruled = head.some((row) => row.text.startsWith("╌"));
  const parts = ruled || !framed ? ruledParts(head) : indentedParts(head);
  return { ...subjectOf(parts, framed), caveat: caveatOf(parts) };
}

function caveatOf({ title, question }: Parts): string | undefined {
  if (/unsandboxed|outside (?:of )?(?:the )?sandbox/i.test(title)) return "runs outside the agent's sandbox";
  return /says (?:│ )?to (?:│ )?ask|requires (?:│ )?confirmation/.test(question) ? OWNER_WANTS_ASKING : undefined;
}

function subjectOf({ title, about, body, question, opened }: Parts, framed: boolean): DialogSubject {
  const truncated = !opened || ELISION.test(body);

  const file =
    /Do you want to (?:make this edit to|create|overwrite|insert this cell into|delete this cell from) (.+)\?$/.exec(
      question,
    )?.[1];
  if (file) {
    const lines = framed ? about : [title, ...about].filter((line) => !/^\w+ file\b/.test(line));
    const path = lines.filter((line) => !/^(?:Replace|Insert|Delete) (?:new )?cell\b/.test(line)).join("");
    // The question gives only the file's name, without its folder.
    return { action: "edit", subject: path || file, detail: body, truncated: truncated || !framed || !path };
  }
  const url = /allow Claude to fetch this content\?$/.test(question)
    ? /^(?:url: |(?=https?:))([\s\S]*?)(?:\n(?:prompt:|Claude wants)|$(?![\s\S]))/.exec(body)?.[1]
    : undefined;
  if (url) return { action: "fetch", subject: url.replace(/\s/g, ""), detail: body, truncated };
  if (framed ? /^Read file/.test(title) : /^Read\(\/.*\)$/s.test(body) && opened)
    return readSubject(body.replaceAll("\n", ""), truncated);
  const tool =
    /^About the (.*? Tool):/.exec(question)?.[1] ??
    /^(.*?):? \(MCP\)$/.exec((framed ? about : [title, ...about]).join(" "))?.[1];
  if (tool && !COMMAND_TITLE.test(title)) return { action: "tool", subject: tool, detail: body, truncated };

  const detail = [about.join(" ").replace(/^│ /, ""), question.replace(/ ?Do you want to proceed\?$/, "")]
    .filter(Boolean)
    .join("\n");
  if (!framed || COMMAND_TITLE.test(title)) return { action: "command", subject: body, detail, truncated };
  if (/^Tool use/.test(title)) return { action: "tool", subject: body, detail, truncated };
  const grant = /sandbox/i.test(title) ? "reaches outside the sandbox" : undefined;
  return { subject: [title, body].filter(Boolean).join("\n"), detail, grant, truncated: true };
}

/** A search has this title too, and does not show which of the folder's files it reads. Only the log does. */
function readSubject(call: string, truncated: boolean): DialogSubject {
  const file = /^Read\((.*?)(?: ?· .*)?\)$/.exec(call)?.[1] ?? call;
  if (/^(?:[/~]|[^\s(]+$)/.test(file)) return { action: "read", subject: file, truncated };
  return { action: "read", subject: /.*(?:\b|_)path: ?"([^"]+)"/.exec(call)?.[1] ?? call, truncated: true };
}

function ruledParts(head: readonly Row[]): Parts {
  const rules = head.flatMap((row, at) => (row.text.startsWith("╌") ? [at] : []));
  const close = rules.at(-1) ?? head.length;
  const open = rules.length > 1 ? (rules[0] ?? -1) : -1;
  const [title = "", ...about] = withoutBlankEnds(head.slice(0, Math.max(open, 0))).map((row) => row.text.trim());
  const body = verbatim(head.slice(open + 1, close), 1).replace(/^│ ?/gm, "");
  return { title, about, body, question: prose(head.slice(close + 1)), opened: open >= 0 };
}

/** Without rules: a tool that has no arguments, or up to 2.1.300 an indented command with its description in grey below. */
function indentedParts(head: readonly Row[]): Parts {
  const [heading = [], ...blocks] = paragraphs(head);
  const [title = "", ...about] = heading.map((row) => row.text.trim());
  const rest = head.slice(head.indexOf(blocks[0]?.[0] ?? { text: "", runs: [] }));
  const end = rest.findIndex((row) => indentOf(row) < 3);
  const indented = withoutBlankEnds(blocks.length > 0 ? rest.slice(0, end < 0 ? undefined : end) : []);
  const isGrey = (row: Row): boolean =>
    styleAt(row, 3).dim || /^(?:5;24\d|2;(\d+);\1;\1)$/.test(styleAt(row, 3).foreground);
  const described = Math.max(1, indented.findLastIndex((row) => !isGrey(row)) + 1);
  return {
    title,
    about: [...about, ...indented.slice(described).map((row) => row.text.trim())],
    body: verbatim(indented.slice(0, described), 3),
    question: end < 0 ? "" : prose(rest.slice(end)),
    opened: true,
  };
}
