// Copilot CLI 1.0.102: an approval has a heading, its subject in an inner box or as a diff, and then the question.

import { paragraphs, prose, type Row, sliceRow, splitBefore, unspaced, verbatim } from "../../kit/rows.js";
import type { DialogSubject, ParsedOption } from "../../kit/screen-reading.js";

/** A dialog down to its options. */
export interface Head {
  /** Empty when the top of the box is off screen. */
  heading: string;
  body: Row[];
  /** The conversation above the box. */
  above: readonly Row[];
}

const isFrame = (row: Row): boolean => /^[╭│╰]/.test(row.text);

/** The heading of a command is the model's own description, so the question decides what is asked for. */
export function permissionSubject({ heading, body, above }: Head, options: readonly ParsedOption[]): DialogSubject {
  const asking = paragraphs(body.filter((row) => !isFrame(row))).at(-1) ?? [];
  const question = prose(asking);
  const before = body.filter((row) => !asking.includes(row));
  const boxes = splitBefore(before.filter(isFrame), (row) => row.text.startsWith("╭"));
  // A description could draw a box of its own above the real one. Only a path is followed by a second, for its folder.
  const box = boxes.at(/^Do you want to allow this\?/.test(question) ? 0 : -1) ?? [];
  const boxed = verbatim(
    box
      .filter((row) => row.text.startsWith("│"))
      .map((row) => sliceRow(row, 2, row.text.endsWith("│") ? -1 : undefined)),
  );
  const said = prose(before.filter((row) => !isFrame(row)));
  const cut = !box[0]?.text.startsWith("╭") || /…$|^… ?\d|\d+ more lines?\b/m.test(boxed);

  if (/^Do you want to run this command/.test(question))
    return { action: "command", subject: boxed, detail: `${heading}\n${said}`.trim() || undefined, truncated: cut };
  if (/^Do you want to use this tool/.test(question)) {
    const labels = options.map(({ label }) => label).join("\n");
    const [, tool, server] = /(?:for|approve) tool "([^"]+)" from "([^"]+)"/.exec(labels) ?? [];
    const subject = tool ? unspaced(`${server}.${tool}`) : heading;
    return { action: "tool", subject, detail: boxed, truncated: (box.length > 0 ? cut : !heading) || !subject };
  }
  const [, verb, file] = /^Do you want to (edit|create|update|delete|write to) (.+)\?$/.exec(question) ?? [];
  if (file) {
    const path = file.replaceAll("/ ", "/");
    const diff = verbatim(before);
    const deletion = verb === "delete" && { files: [{ path, change: "delete" as const }] };
    return { action: "edit", subject: path, detail: diff, truncated: !heading || /…$/m.test(diff), ...deletion };
  }
  const detail = `${said}\n${boxed}`.trim();
  if (!/following (?:URL|path|director)/.test(said) || !boxed)
    return { subject: [heading, detail, question].filter(Boolean).join("\n"), truncated: true };
  // A yes to an address or a path can be all that a command needs to run, and only the log tells the rest of it.
  const subject = boxed.replace(/\n(?!\/|\w+:\/\/)/g, "");
  const ofCommand = /^ ?\$ /.test(above.findLast((row) => /^ ?\S/.test(row.text))?.text ?? "");
  if (/URL/.test(said)) return { action: ofCommand ? "command" : "fetch", subject, detail, truncated: true };
  return { action: /\bwrite\b/.test(said) ? "edit" : "read", subject, detail, opensFolder: ofCommand, truncated: true };
}
