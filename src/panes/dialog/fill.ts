// A screen often shows only a part of what is to be approved. The session log holds all of it.
import path from "node:path";
import type { LoggedCall } from "../../agents/kit/logged-turn.js";
import type { ParsedDialog } from "../../agents/kit/screen-reading.js";

const CHANGES = { write: "create", edit: "update", delete: "delete", read: undefined } as const;
/** Enough of a line to tell it from another, and little enough to have escaped a wrap. */
const SAMPLE_CHARS = 16;
/** Markdown is drawn without its marks, and a table or a link changes more. */
const LEAST_PLAN_SHARE = 0.7;

/** The dialog with its whole action, if exactly one pending call agrees with what is visible. */
export function fillFromLog(dialog: ParsedDialog, pending: readonly LoggedCall[], screen: string): ParsedDialog {
  if ((dialog.kind !== "permission" && dialog.kind !== "plan") || dialog.confirms) return dialog;
  const fitting = pending.filter((call) => agrees(call, dialog, screen));
  const same = fitting.filter(
    (call) => !dialog.truncated && !dialog.opensFolder && bare(call.subject) === bare(dialog.subject),
  );
  const [call, ...others] = same.length > 0 ? same : fitting;
  // Rows that are drawn over each other could spell out another call.
  const disguised = pending.filter(
    (each) => dialog.overdrawn && each.action === "command" && each.subject?.includes("\n"),
  );
  const rivals = [...others, ...disguised];
  const contentOf = ({ id: _, ...content }: LoggedCall): string => JSON.stringify(content);
  if (!call || call.partial || rivals.some((rival) => contentOf(rival) !== contentOf(call))) return dialog;
  return withCall(dialog, call);
}

/** The dialog with the whole of the call that it is known to be about. */
export function withCall(dialog: ParsedDialog, call: LoggedCall): ParsedDialog {
  const whole = { ...dialog, truncated: false, call: { id: call.id } };
  const { action, subject = dialog.subject, body, files = [] } = call;
  if (action === "plan")
    return { ...whole, kind: "plan", subject: body?.trim().split("\n", 1)[0] ?? subject, detail: body };
  if (action === "edit" || action === "read") {
    const uses = files.map((file) => ({ path: file.path, change: CHANGES[file.change] }));
    const lines = uses.map((use) => (use.change === "delete" ? `${use.path} (deleted)` : use.path));
    return {
      ...whole,
      action,
      subject: lines.join("\n"),
      files: uses,
      detail: dialog.opensFolder ? [dialog.detail, body].filter(Boolean).join("\n") : body,
    };
  }
  if (action === "command" || action === "input")
    return { ...whole, action: "command", subject, typed: action === "input", folders: [call.cwd ?? "."] };
  if (action === "question") return dialog;
  return {
    ...whole,
    action,
    subject: dialog.action === "tool" ? dialog.subject : subject,
    detail: body ?? dialog.detail,
  };
}

/** No dialog shows a command's folder. Where its own call was not found, it may be that of any which could be it. */
export function withPossibleFolders(
  dialog: ParsedDialog,
  pending: readonly LoggedCall[],
  screen: string,
): ParsedDialog {
  if (dialog.action !== "command" || dialog.call) return dialog;
  const commands = pending.filter(({ action }) => action === "command");
  const fitting = commands.filter((call) => agrees(call, dialog, screen));
  const possible = fitting.length > 0 ? fitting : commands;
  if (possible.length === 0 || possible.some(({ partial, cwd }) => partial && !cwd))
    return { ...dialog, caveat: dialog.caveat ?? "runs in a folder that the log does not give" };
  return { ...dialog, folders: [...new Set(possible.map(({ cwd = "." }) => cwd))] };
}

function agrees(call: LoggedCall, dialog: ParsedDialog, screen: string): boolean {
  if (dialog.opensFolder) return ["command", "edit", "read"].includes(call.action);
  if (dialog.seen) return isAmong(call, dialog.seen);
  if (dialog.kind === "plan") return call.action === "plan" && planAgrees(call.body, dialog, screen);
  switch (call.action) {
    case "command":
    case "input":
      return (
        dialog.action === "command" &&
        (call.action === "input") === (dialog.typed === true) &&
        commandAgrees(call.subject, dialog)
      );
    case "edit":
    case "read":
      return dialog.action === call.action && pathsAgree(call, dialog, screen) && diffAgrees(call.body, dialog);
    case "fetch":
      return dialog.action === "fetch" && bare(call.subject).includes(bare(dialog.subject));
    case "tool":
      return (
        dialog.action === "tool" &&
        letters(dialog.subject).includes(letters(call.subject?.split(".").at(-1) ?? call.tool))
      );
    default:
      return false;
  }
}

/** Every visible row must stand in the logged command, in order. A whole one must be all of it. */
function commandAgrees(command: string | undefined, { subject, truncated, overdrawn }: ParsedDialog): boolean {
  const logged = bare(command);
  if (!truncated) return logged === bare(subject);
  const pieces = subject.split(/\n|…/).map(bare).filter(Boolean);
  if (overdrawn && command?.includes("\n")) return pieces.some((piece) => logged.includes(piece));
  let from = 0;
  for (const piece of pieces) {
    const at = logged.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return pieces.length > 0;
}

function pathsAgree({ files = [] }: LoggedCall, dialog: ParsedDialog, screen: string): boolean {
  const logged = files.map((file) => `/${bare(file.path)}`);
  const ends = dialog.subject
    .split("\n")
    .map((shown) => bare(shown.split(/…|\.\.\./).at(-1)).replace(/^(?:~|(?:\.{1,2}\/)+)/, ""));
  const fits = (end: string): boolean =>
    logged.some((file) => end !== "" && (file.endsWith(end) || end.endsWith(file)));
  if (logged.length === 0) return false;
  // A dialog that has lost its heading names no file, but the diff or the conversation above it may.
  if (dialog.unnamed)
    return (
      addedLines(dialog.detail).length > 0 ||
      files.some((file) => bare(screen).includes(bare(path.basename(file.path))))
    );
  return ends.every(fits);
}

/** An edit may begin or end inside a line. The screen then shows the whole line, and the log only the part that changes. */
function diffAgrees(body = "", { detail, unnamed }: ParsedDialog): boolean {
  const logged = bare(body);
  const ends = (unnamed ? [] : body.split(/^@@.*/m)).flatMap((hunk) => {
    const added = hunk.match(/(?<=^\+).*/gm);
    return [added?.[0], added?.at(-1)].map((line) => bare(line).slice(0, SAMPLE_CHARS)).filter(Boolean);
  });
  return addedLines(detail).every(
    ({ start, whole }) => logged.includes(start) || ends.some((part) => whole.includes(part)),
  );
}

/** The lines that a numbered diff adds, each with the rows into which it wraps. A listing with no signs at all is a new file. */
function addedLines(diff = ""): { start: string; whole: string }[] {
  const signed = /^ *\d+ +[+-]/m.test(diff);
  const lines = [...diff.matchAll(signed ? /^ *\d+ +\+(.*)((?:\n {2,}[^\d\s].*)*)/gm : /^ *\d+ (.*)/gm)];
  return lines
    .map(([, text = "", wrapped = ""]) => ({
      start: bare(text.trim().split(/ {3,}/)[0]).slice(0, SAMPLE_CHARS),
      whole: bare(text + wrapped.replace(/^ +\+/gm, "")),
    }))
    .filter(({ start }) => start !== "");
}

function planAgrees(plan: string | undefined, dialog: ParsedDialog, screen: string): boolean {
  const logged = letters(plan);
  // A dialog that only names the plan's file, or asks below it, has nothing of its own to compare.
  if (dialog.unnamed)
    return logged !== "" && (dialog.detail === undefined || letters(screen).includes(logged.slice(-SAMPLE_CHARS)));
  const lines = `${dialog.subject}\n${dialog.detail ?? ""}`.split("\n").map(letters).filter(Boolean);
  return lines.length > 0 && lines.filter((line) => logged.includes(line)).length >= LEAST_PLAN_SHARE * lines.length;
}

/** For a dialog whose parts are not known: whether the call's command, file or name stands among its lines. */
function isAmong({ action, subject, files = [], body }: LoggedCall, lines: readonly string[]): boolean {
  const text = bare(lines.join(""));
  if (action === "edit" || action === "read")
    return files.length > 0 && files.every((file) => text.includes(bare(path.basename(file.path))));
  if (action === "plan")
    return (
      lines.filter((line) => letters(line).length >= SAMPLE_CHARS && letters(body).includes(letters(line))).length >= 2
    );
  if (action === "tool") return subject !== undefined && letters(text).includes(letters(subject.split(".").at(-1)));
  const logged = bare(subject);
  const rows = lines.map((line) => bare(line.replace(/^[$>] /, "")));
  // A short command must have a row to itself, or any word could pass for it.
  if (logged.length < SAMPLE_CHARS) return logged !== "" && rows.includes(logged);
  return text.includes(logged) || rows.filter((row) => row.length >= SAMPLE_CHARS && logged.includes(row)).length >= 2;
}

/** Text without what a screen adds to it or takes from it: white space, frames and scroll bars. */
function bare(text = ""): string {
  return text.replace(/[\s\u2500-\u259f]+/g, "");
}

function letters(text = ""): string {
  return text.toLowerCase().replace(/\P{L}+/gu, "");
}
