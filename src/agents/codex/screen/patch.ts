// Codex CLI 0.177.3: the approval of a patch names only its files. The diff is the conversation's last entry.
import { prose, type Row, verbatim } from "../../kit/rows.js";
import type { DialogSubject } from "../../kit/screen-reading.js";

const SUMMARY = /^(?:• (Added|Edited|Deleted)| {2}└) (.+?) \(\+(\d+) -(\d+)\)$/;
const CHANGES = { Added: "create", Edited: "update", Deleted: "delete" } as const;

/** `entry` is the conversation's last entry, and `dialog` the rows from the heading down to the options. */
export function patchSubject(entry: readonly Row[], dialog: readonly Row[], heading: string): DialogSubject {
  const named = prose(dialog)
    .split("Destination: ")
    .slice(1)
    .map((file) => file.trim());
  const [, verb, target = "", added, removed] = SUMMARY.exec(entry[0]?.text ?? "") ?? [];
  const several = /^\d+ files$/.test(target);
  const listed = several ? entry.slice(1).flatMap((row) => SUMMARY.exec(row.text)?.[2] ?? []) : verb ? [target] : [];
  const paths = named.length > 0 ? named : listed;
  const count = (sign: string): number => entry.filter((row) => /^ +\d+ ([+-])/.exec(row.text)?.[1] === sign).length;
  // In a patch of several files, a deletion looks like any other edit.
  const whole =
    verb !== undefined &&
    !several &&
    paths.length === 1 &&
    count("+") === Number(added) &&
    count("-") === Number(removed);
  const change = several ? undefined : CHANGES[verb as keyof typeof CHANGES];
  return {
    action: "edit",
    subject: paths.join("\n") || heading,
    files: paths.flatMap((path) => [...new Set([path, path.replaceAll(" ", "")])]).map((path) => ({ path, change })),
    detail: verb && verbatim(entry.filter((row) => !/^ +[+-] \w+ details$/.test(row.text))),
    truncated: !whole,
  };
}
