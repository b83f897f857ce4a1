import path from "node:path";
import type { CallDraft, Draft, Signal, TodoUpdate } from "../../agents/kit/log-entry.js";
import type { LoggedCall } from "../../agents/kit/logged-turn.js";
import { applyPatch } from "../../agents/kit/tool-calls.js";
import { clip, oneLine, printable } from "../../text/format.js";
import { redact } from "../../text/redact.js";
import type { LogEntry, ToolCall, TouchedFile } from "../model.js";
import type { DecodedRecord } from "./records.js";
import { shellFiles } from "./shell-files.js";

const MAX_MESSAGE_CHARS = 200_000;
const MAX_CALL_CHARS = 300;
const MAX_COMMAND_CHARS = 2000;
const MAX_ITEMS_PER_CALL = 200;
const OUTPUT_HEAD_CHARS = 500;
const OUTPUT_TAIL_CHARS = 900;
/** Redaction sees this far beyond a cut, so that a secret which the cut would halve is still recognised. */
const SECRET_MARGIN_CHARS = 4096;

/** These matter only to a turn that is still running. */
const PASSING = new Set<Signal["kind"]>(["reply_start", "maybe_end", "context", "planning", "script"]);
const ACTIONS = { write: "edited", edit: "edited", delete: "deleted", read: "read" } as const;

/** The one way from a log's text into what is kept: all that comes out is printable, redacted and bounded. */
export function entriesOf(records: readonly DecodedRecord[], wanted?: (draft: Draft) => boolean): LogEntry[] {
  const entries: LogEntry[] = [];
  for (const { drafts, line, timeMs } of records) {
    for (const draft of drafts) {
      const safe = wanted?.(draft) === false ? undefined : madeSafe(draft);
      if (safe) entries.push(Object.assign(safe, { branch: draft.branch && safeBranch(draft.branch), line, timeMs }));
    }
  }
  return entries;
}

let lastBranch = { raw: "", safe: "" };

/** Some agents name the same branch in every record. */
function safeBranch(raw: string): string {
  if (raw !== lastBranch.raw) lastBranch = { raw, safe: safeLine(raw, 200) };
  return lastBranch.safe;
}

/** Gives a new object. */
function madeSafe(draft: Draft): Exclude<Draft, CallDraft> | ToolCall | undefined {
  if (draft.role === "tool") {
    const { call, key, sidechain, mark } = draft;
    if (call.action !== "plan" || !call.body) return safeCall(draft);
    return madeSafe({ role: "assistant", via: "plan", text: call.body, key, sidechain, mark });
  }
  if (draft.role === "signal") return PASSING.has(draft.kind) ? undefined : safeSignal(draft);
  const text = clip(masked(draft.text, MAX_MESSAGE_CHARS).trim(), MAX_MESSAGE_CHARS);
  return text === "" ? undefined : { ...draft, text };
}

function safeCall({ call, label, stage, todos, questions, key, sidechain, mark }: CallDraft): ToolCall {
  const command = call.action === "command" ? (call.subject ?? "") : "";
  const changed = (command.includes("*** Begin Patch") ? applyPatch(command) : call).files ?? [];
  const paths = call.action === "edit" || command ? changed.map((file) => file.path).join(", ") : "";
  const line = clip(masked(command, MAX_COMMAND_CHARS), MAX_COMMAND_CHARS);
  const asked = questions && Object.entries(questions).map(([id, text]) => [id, safeLine(text, MAX_CALL_CHARS)]);
  return {
    role: "tool",
    text: safeLine(`${call.tool} ${paths || line || label}`, MAX_CALL_CHARS),
    files: filesOf(call, changed)
      .slice(0, MAX_ITEMS_PER_CALL)
      .map((use) => ({ ...use, path: safeLine(use.path, 1000) })),
    status: stage === "pending" ? stage : undefined,
    command: line || undefined,
    cwd: line && call.cwd ? safeLine(call.cwd, 1000) : undefined,
    terminal: call.terminal,
    todos: todos && safeTodos(todos),
    questions: asked && Object.fromEntries(asked),
    key,
    sidechain,
    mark,
  };
}

function filesOf(
  { action, subject = "", cwd = "" }: LoggedCall,
  changed: NonNullable<LoggedCall["files"]>,
): TouchedFile[] {
  // A search names a folder, which is no file in use.
  if (action === "read" && subject) return [];
  const named = changed.map(({ path, change }): TouchedFile => ({ path, action: ACTIONS[change] }));
  return (action === "command" && named.length === 0 ? shellFiles(subject) : named).map((use) =>
    cwd && !/^[~/]/.test(use.path) ? { ...use, path: path.join(cwd, use.path) } : use,
  );
}

function safeSignal(signal: Signal): Signal {
  if (signal.kind === "result") {
    return { ...signal, cwd: undefined, output: ends(signal.output), todos: signal.todos && safeTodos(signal.todos) };
  }
  return "error" in signal && signal.error ? { ...signal, error: safeLine(signal.error, 500) } : { ...signal };
}

function safeTodos({ whole, items }: TodoUpdate): TodoUpdate {
  const safe = items.slice(0, MAX_ITEMS_PER_CALL).map((item) => ({ ...item, text: safeLine(item.text ?? "", 200) }));
  return { whole, items: safe };
}

/** The copy lets go of the whole output, which a slice would keep in memory. */
function ends(output: string): string {
  const reach = OUTPUT_TAIL_CHARS + SECRET_MARGIN_CHARS;
  const end = redact(printable(output.slice(-reach))).trim();
  if (output.length <= reach && end.length <= OUTPUT_HEAD_CHARS + OUTPUT_TAIL_CHARS) return end;
  const start = clip(output.length <= reach ? end : masked(output, OUTPUT_HEAD_CHARS), OUTPUT_HEAD_CHARS);
  return structuredClone(`${start}\n${end.slice(-OUTPUT_TAIL_CHARS).replace(/^(?:.{0,200}\n|[\udc00-\udfff])/, "")}`);
}

export function safeLine(raw: string, maxChars: number): string {
  return clip(oneLine(masked(raw, maxChars)), maxChars);
}

function masked(raw: string, maxChars: number): string {
  return redact(printable(raw.slice(0, maxChars + SECRET_MARGIN_CHARS)));
}
