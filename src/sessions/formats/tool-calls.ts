import path from "node:path";
import { type Fields, list, text } from "../json.js";
import type { FileUse, ToolCall } from "../model.js";
import { shellFiles } from "./shell-files.js";

const EDITORS = /^(?:edit|multiedit|write|notebookedit|write_file|replace)$/i;
const READERS = /^(?:read|notebookread|read_file|view_image)$/i;
const SHELLS = /^(?:bash|shell|shell_command|exec_command|run_shell_command|local_shell)$/i;
const PATH_FIELDS = ["file_path", "filePath", "absolute_path", "notebook_path", "path"];
const SUBJECT_FIELDS = ["pattern", "query", "url", "description", "prompt", "input"];

/** One call of any agent's tool: its name, its subject, and the files that it edits or reads. */
export function toolCall(name: string, input: Fields, id: string): ToolCall {
  const first = (names: readonly string[]): string => names.map((field) => text(input[field])).find(Boolean) ?? "";
  const file = first(PATH_FIELDS);
  // Codex gives a command as ["bash", "-lc", SCRIPT].
  const command = SHELLS.test(name) ? first(["command", "cmd"]) || text(list(input.command).at(-1)) : "";
  const patched = patchedFiles(command || first(["input", "patchText"]));
  const files = [...patched, ...(patched.length > 0 ? [] : shellFiles(command))].map((use) => ({
    ...use,
    path: path.isAbsolute(use.path) ? use.path : path.join(text(input.workdir), use.path),
  }));
  if (file && EDITORS.test(name)) files.push({ path: file, action: "edited" });
  if (file && READERS.test(name)) files.push({ path: file, action: "read" });
  const subject = patched.map((use) => use.path).join(", ") || command || first(SUBJECT_FIELDS) || file;
  return { role: "tool", text: `${name} ${subject}`.trim(), files, key: id ? `call:${id}` : undefined };
}

export function editCall(name: string, paths: readonly string[], id: string): ToolCall {
  const files = paths.map((file): FileUse => ({ path: file, action: "edited" }));
  return { ...toolCall(name, { description: paths.join(", ") }, id), files };
}

/** The headers of Codex's apply_patch format (0.118), which OpenCode also uses. */
function patchedFiles(patch: string): FileUse[] {
  if (!patch.includes("*** Begin Patch")) return [];
  const headers = patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.{1,1000})$/gm);
  return [...headers].map(([, file = ""]) => ({ path: file.trim(), action: "edited" }));
}
