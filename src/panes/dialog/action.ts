import stringWidth from "fast-string-width";
import type { ParsedDialog } from "../../agents/kit/screen-reading.js";
import type { Action, CommandAction } from "../../policy/action.js";
import { menuGrant } from "./effect.js";

/** The most columns that an agent's borders and indentation take from a row. */
const FRAME_COLUMNS = 14;
const MAX_READINGS = 81;

/** What a dialog asks for. `columns` is the width in which it is drawn. */
export function actionOf(dialog: ParsedDialog, columns: number): Action {
  const { kind, action, subject, detail } = dialog;
  if (kind === "trust") return { kind: "grant", reason: "lets files in the project run code without asking" };
  const grant = kind === "menu" ? menuGrant(dialog) : dialog.grant;
  if (grant) return { kind: "grant", reason: grant };
  if (kind !== "permission") return { kind: kind === "plan" ? "plan" : "other" };
  const lines = subject.split("\n").filter(Boolean);
  if (action === "edit" || action === "read") {
    if (dialog.files) return { kind: action, files: dialog.files };
    // A path that wrapped may have gained a space.
    const paths = new Set(lines.flatMap((line) => [line, line.replaceAll(" ", "")]));
    const caveat = dialog.opensFolder ? "opens a folder to a call that it does not name" : undefined;
    return { kind: action, files: [...paths].map((path) => ({ path })), caveat };
  }
  if (action === "fetch") return { kind: "fetch", urls: lines };
  if (action === "tool") return { kind: "tool", name: subject, arguments: detail };
  const command = dialog.call ? { kind: "command" as const, readings: [subject] } : commandOnRows(subject, columns);
  // Nothing tells which program reads typed input, so it is never approved unasked.
  return dialog.typed ? { ...command, moreReadings: true } : command;
}

/** A break after a row that is long enough may be a real one, a wrap between words, or a wrap inside a word. */
export function commandOnRows(text: string, columns: number): CommandAction {
  const [first = "", ...rows] = text.split("\n");
  const choices = rows.map((row, at) => continuations(rows[at - 1] ?? first, row, columns - FRAME_COLUMNS));
  if (choices.reduce((count, { length }) => count * length, 1) > MAX_READINGS) {
    const alike = [0, 1, 2].map((way) => first + choices.map((ways) => ways[way] ?? ways.at(-1)).join(""));
    return { kind: "command", readings: alike, moreReadings: true };
  }
  const readings = choices.reduce((heads, ways) => heads.flatMap((head) => ways.map((way) => head + way)), [first]);
  return { kind: "command", readings };
}

function continuations(above: string, row: string, width: number): string[] {
  const rest = row.trimStart();
  const [word = ""] = rest.split(" ", 1);
  const used = stringWidth(above);
  if (!word || !above || used + 1 + stringWidth(word) <= width) return [`\n${row}`];
  const insideWord = used >= width || /[^\w\s]$/.test(above) || stringWidth(word) >= width;
  return [`\n${row}`, ` ${rest}`, ...(insideWord ? [rest] : [])];
}
