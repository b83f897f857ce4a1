// Codex CLI 0.177.3: what an approval dialog is about.
import { parseJson } from "../../../text/json.js";
import { paragraphs, prose, type Row, sliceRow, styleAt, verbatim } from "../../kit/rows.js";
import { type DialogSubject, OWNER_WANTS_ASKING } from "../../kit/screen-reading.js";
import { patchSubject } from "./patch.js";

const HEADING = /^ {2}(?:Would you like to|Do you want to) /;
const ELISION = /^ *\[… \d+ lines?\]/;

/** `above` is the screen down to the options. */
export function approvalSubject(above: readonly Row[]): DialogSubject {
  // A command or an answer may imitate the heading. The real one is bold, and the first after the last entry.
  const entry = above.findLastIndex((row) => /^\S/.test(row.text));
  const headings = above.flatMap((row, at) => (at > entry && HEADING.test(row.text) ? [{ row, at }] : []));
  const start = (headings.find(({ row }) => styleAt(row, 2).bold) ?? headings[0])?.at;
  const rows = above.slice(start ?? entry + 1);
  const truncated = start === undefined || rows.some((row) => ELISION.test(row.text));
  // The reason is the model's own words, in italics, and may hold a line that looks like a command.
  const dollar = rows.findIndex((row) => row.text.startsWith("  $ ") && !styleAt(row, 2).italic);
  const [heading = "", ...blocks] = paragraphs(rows.slice(0, dollar < 0 ? undefined : dollar)).map(prose);
  const detail = blocks.filter((block) => !block.startsWith("Environment:")).join("\n");

  const host = /network access to "([^"]+)"/.exec(heading)?.[1];
  if (host) return { action: "fetch", subject: host, detail, truncated };
  if (/following edits/.test(heading)) {
    const patch = patchSubject(above.slice(Math.max(0, entry), start), rows, heading);
    return { ...patch, truncated: truncated || patch.truncated, unnamed: patch.subject === heading };
  }
  const input = /^Would you like to send input/.test(heading) ? /Input: "(.*)"$/.exec(prose(rows))?.[1] : undefined;
  if (input !== undefined) {
    const text = parseJson(`"${input}"`);
    const subject = typeof text === "string" ? text.trimEnd() : input;
    return {
      action: "command",
      typed: true,
      subject,
      detail: heading,
      truncated: truncated || typeof text !== "string",
    };
  }
  const rule = /Permission rule: (.*)/.exec(detail)?.[1];
  const grant = rule === undefined ? undefined : "widens the sandbox";
  if (dollar < 0)
    return {
      subject: rule ?? heading,
      detail: [heading, detail].join("\n"),
      grant,
      truncated: truncated || !(rule && /grant these permissions/.test(heading)),
    };
  const command = rows.slice(dollar).filter((row) => !ELISION.test(row.text));
  return {
    action: "command",
    subject: verbatim(command.map((row, at) => sliceRow(row, at === 0 ? 4 : 2))),
    detail,
    grant,
    caveat: /Reason: `.*` requires approval/s.test(detail) ? OWNER_WANTS_ASKING : undefined,
    truncated: truncated || !/following command/.test(heading),
  };
}

/** The dialog only asks. The plan is the conversation's last entry, whose start may be off screen. */
export function planSubject(above: readonly Row[]): DialogSubject {
  const start = above.findLastIndex((row) => /^\S/.test(row.text));
  const rows = above.slice(start + 1).filter((row) => !/^ {2}(?:Worked for |Implement this plan\?)/.test(row.text));
  const whole = above[start]?.text === "• Proposed Plan";
  return { subject: "Implement this plan?", detail: verbatim(rows, 2), truncated: !whole, unnamed: true };
}

/** A small pane drops this dialog's heading, and the tool's name with it. */
export function toolSubject(head: readonly Row[]): DialogSubject {
  const text = prose(head);
  const [whole, server, tool] = /Allow the (\S+) MCP server to run tool "([^"]+)"\?/.exec(text) ?? [];
  if (!whole) return { action: "tool", subject: text || "An MCP tool", truncated: true };
  return {
    action: "tool",
    subject: `${server}.${tool}`,
    detail: text.slice(text.indexOf(whole) + whole.length).trim(),
  };
}
