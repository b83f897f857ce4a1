import type { CallOutcome, Mark, Signal, Speech, TodoUpdate } from "../agents/kit/log-entry.js";

export type { Session } from "../agents/kit/session.js";

export interface TouchedFile {
  path: string;
  action: "edited" | "deleted" | "read";
  /** `git add` names it, which shows that it was edited at some time before. */
  staged?: true | undefined;
}

/** A call as it is kept: bounded and redacted. */
export interface ToolCall extends Pick<Speech, "key" | "sidechain" | "fallback" | "mark" | "branch"> {
  role: "tool";
  text: string;
  files: TouchedFile[];
  /** Absent where the log says neither that it waits nor how it went. */
  status?: CallOutcome | "pending" | undefined;
  /** A command's whole line, with its line breaks. */
  command?: string | undefined;
  /** Where a command ran, if the log says so. */
  cwd?: string | undefined;
  /** The start and the end of a command's output, or of an error. */
  output?: string | undefined;
  /** The line on which its result stands. */
  resultLine?: number | undefined;
  /** The terminal that this call sends input to. */
  terminal?: string | undefined;
  /** The subagent in whose own log it stands, when it is shown with its parent's. */
  subagent?: string | undefined;
  todos?: TodoUpdate | undefined;
  questions?: Record<string, string> | undefined;
}

export interface Position {
  line: number;
  timeMs: number;
}

export type LogEntry = (Speech | ToolCall | Signal) & Position;
export type LogMessage = Speech & Position;
export type CallStep = ToolCall & Position;
export type LogStep = LogMessage | CallStep;

export interface Decoded {
  entries: LogEntry[];
  /** Lines that were not a JSON record, unfinished or too long. */
  skipped: number;
}

/** A run of lines, with bounds on every time in it. */
export interface Block {
  firstLine: number;
  lastLine: number;
  minMs: number;
  maxMs: number;
  bytes: number;
  read: () => Promise<Decoded>;
}

export function isSpeech<T extends { role: string }>(item: T): item is T & Speech {
  return item.role !== "tool" && item.role !== "signal";
}

/** Part of the session's own conversation: neither a compaction's summary nor said by a subagent that is logged inline. */
export function isMessage(step: LogStep): step is LogMessage {
  return isSpeech(step) && !step.sidechain && step.via !== "summary";
}

export function messagesOf(steps: readonly LogStep[]): LogMessage[] {
  return steps.filter(isMessage);
}

export function didNotRun({ status }: ToolCall): boolean {
  return status === "failed" || status === "denied";
}

/** A message or tool call as tools return it, and as topic links store it. */
export interface ShownMessage {
  role: LogStep["role"];
  text: string;
  line: number;
  time: string;
  via?: Speech["via"];
  mark?: Mark | "failed" | "pending" | undefined;
  subagent?: boolean | undefined;
  /** What a failed call answered. */
  error?: string | undefined;
}

export function showMessage(step: LogStep): ShownMessage {
  const { role, text, line, timeMs, mark, sidechain } = step;
  const shown = { role, text, line, time: new Date(timeMs).toISOString(), subagent: sidechain || undefined };
  if (step.role !== "tool") return { ...shown, via: step.via, mark };
  if (didNotRun(step)) return { ...shown, mark: mark ?? "failed", error: step.output || undefined };
  return { ...shown, mark: mark ?? (step.status === "pending" ? "pending" : undefined) };
}
