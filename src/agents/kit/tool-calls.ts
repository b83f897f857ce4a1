// The kinds of call that agents share. Each log source maps its own tools' names and arguments onto them.
import { type Fields, records, text } from "./fields.js";
import type { CallDraft, Todo, TodoUpdate } from "./log-entry.js";
import type { LoggedCall } from "./logged-turn.js";

export type CallDetails = Omit<LoggedCall, "id" | "tool">;

const LABEL_FIELDS = ["pattern", "query", "url", "description", "prompt", "input", "file_path", "filePath", "path"];

export function callDraft(id: string, tool: string, input: Fields, details: CallDetails): CallDraft {
  const label = LABEL_FIELDS.map((field) => text(input[field])).find(Boolean) ?? details.files?.[0]?.path ?? "";
  return { role: "tool", call: { id, tool, ...details }, label, key: id ? `call:${id}` : undefined };
}

export function command(line: unknown, cwd?: unknown): CallDetails {
  return { action: "command", subject: text(line), cwd: text(cwd) || undefined, ...partialUnless(text(line) !== "") };
}

export function writeFile(path: unknown, content: unknown): CallDetails {
  return { ...onFile(path, "write"), body: text(content), ...partialUnless(areTexts(path, content)) };
}

/** Replacements in one file, as a diff without line numbers. */
export function editFile(path: unknown, edits: readonly { old: unknown; new: unknown; all?: unknown }[]): CallDetails {
  const signed = (sign: string, lines: unknown): string =>
    text(lines) && `\n${sign}${text(lines).replaceAll("\n", `\n${sign}`)}`;
  const hunks = edits.map(
    (edit) => `@@${edit.all ? " every occurrence" : ""}${signed("-", edit.old)}${signed("+", edit.new)}`,
  );
  const whole = edits.length > 0 && edits.every((edit) => areTexts(path, edit.old, edit.new));
  return { ...onFile(path, "edit"), body: hunks.join("\n"), ...partialUnless(whole) };
}

export function readFile(path: unknown): CallDetails {
  return { ...onFile(path, "read"), ...partialUnless(areTexts(path)) };
}

/** A search or a listing. Its subject tells it from the reading of a file. `only` is a glob for the files to search. */
export function searchFiles(pattern: unknown, folder: unknown, only?: unknown): CallDetails {
  const top = text(folder) || ".";
  const paths = text(only) ? [top, `${top}/${text(only)}`] : [top];
  return { action: "read", files: paths.map((path) => ({ path, change: "read" })), subject: text(pattern) || "*" };
}

export function fetchUrl(url: unknown): CallDetails {
  return { action: "fetch", subject: text(url), ...partialUnless(text(url) !== "") };
}

/** A patch between `*** Begin Patch` and `*** End Patch`. A move deletes one file and writes another. */
export function applyPatch(patch: unknown): CallDetails {
  const files: NonNullable<LoggedCall["files"]> = [];
  for (const [, header, path = ""] of text(patch).matchAll(
    /^[^\S\n]*\*\*\* (Add File|Update File|Delete File|Move to):(.+)$/gm,
  )) {
    const source = header === "Move to" ? files.at(-1) : undefined;
    if (source) source.change = "delete";
    files.push({
      path: path.trim(),
      change: header === "Update File" ? "edit" : header === "Delete File" ? "delete" : "write",
    });
  }
  return { action: "edit", files, body: text(patch), ...partialUnless(files.length > 0) };
}

export function askQuestions(input: Fields): CallDetails {
  return { ...otherTool("", input), action: "question", subject: text(records(input.questions)[0]?.question) };
}

/** `name` is `server.tool` for an MCP tool. */
export function otherTool(name: string, input: Fields): CallDetails {
  try {
    return { action: "tool", subject: name, body: JSON.stringify(input) };
  } catch (error) {
    // Arguments can be nested more deeply than JSON.stringify goes.
    if (error instanceof RangeError) return { action: "tool", subject: name, partial: true };
    throw error;
  }
}

const TODO_STATUS = new Map<unknown, Todo["status"]>([
  ["pending", "open"],
  ["blocked", "open"],
  ["in_progress", "active"],
  ["completed", "done"],
  ["cancelled", "dropped"],
  ["deleted", "dropped"],
]);

export function todoStatus(status: unknown): Todo["status"] {
  return TODO_STATUS.get(status);
}

/** A whole list, whose items have a `status` and their words in `textField`. */
export function todoList(items: unknown, textField: string): TodoUpdate {
  return {
    whole: true,
    items: records(items).map((item) => ({ text: text(item[textField]), status: todoStatus(item.status) })),
  };
}

function onFile(path: unknown, change: "write" | "edit" | "read"): CallDetails {
  return { action: change === "read" ? "read" : "edit", files: text(path) ? [{ path: text(path), change }] : [] };
}

function areTexts(...values: unknown[]): boolean {
  return values.every((value) => typeof value === "string");
}

function partialUnless(whole: boolean): Pick<CallDetails, "partial"> {
  return whole ? {} : { partial: true };
}
