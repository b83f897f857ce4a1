export const AGENTS = ["claude", "codex", "gemini", "opencode"] as const;
export type Agent = (typeof AGENTS)[number];

export interface Session {
  id: string;
  /** Absent for a file in a format that is not known. */
  agent: Agent | undefined;
  path: string;
  storage: "lines" | "document" | "zstd" | "database";
  cwd?: string | undefined;
  /** All that an old Gemini CLI log tells of its folder: the SHA-256 of the path. */
  cwdHash?: string | undefined;
  title?: string | undefined;
  /** Set for a subagent: the session that started it, or "" when the log does not name it. */
  parent?: string | undefined;
  startedMs?: number | undefined;
  updatedMs: number;
  /** Changes whenever the content does. */
  stamp: string;
}

export interface FileUse {
  path: string;
  action: "edited" | "read";
}

/** Why a message may not stand as it reads. An inherited one was copied from the session that this one forked from. */
export type Mark = "interrupted" | "withdrawn" | "rewound" | "inherited";

interface Item {
  /** Items with the same key are one item, written again. */
  key?: string | undefined;
  /** Part of a subagent's conversation. */
  sidechain?: boolean | undefined;
  /** The model's copy of what the log may also hold as an event. The event wins. */
  fallback?: boolean | undefined;
  mark?: Mark | undefined;
}

export interface Speech extends Item {
  /** `parent` is the agent that gave a subagent its task. */
  role: "user" | "assistant" | "parent";
  text: string;
  via?: "command" | "queued" | "rejection" | "answer" | "plan" | undefined;
  /** The record that a prompt continues from. A second prompt from the same one is a rewind. */
  follows?: string | undefined;
}

export interface ToolCall extends Item {
  role: "tool";
  text: string;
  files: FileUse[];
  status?: "failed" | "pending" | undefined;
}

/** Something that changes how other items are read. `ref` is the id or count that it concerns. */
export interface Signal extends Item {
  role: "signal";
  kind: "interrupt" | "tool_failed" | "rewind_to" | "rollback" | "replay" | "fork" | "turn" | "gap";
  ref?: string | undefined;
}

/** What a format makes of one record. */
export type Draft = Speech | ToolCall | Signal;

export interface Position {
  line: number;
  timeMs: number;
}

export type Entry = Draft & Position;
export type Message = Speech & Position;
export type Step = (Speech | ToolCall) & Position;

export interface Decoded {
  entries: Entry[];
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

export function isSpeech<T extends Draft>(item: T): item is T & Speech {
  return item.role !== "tool" && item.role !== "signal";
}

/** The session's own conversation, without that of subagents logged inline. */
export function messagesOf(steps: readonly Step[]): Message[] {
  return steps.filter((step): step is Message => isSpeech(step) && !step.sidechain);
}

/** A message or tool call as tools return it, and as topic links store it. */
export interface ShownMessage {
  role: Step["role"];
  text: string;
  line: number;
  time: string;
  via?: Speech["via"];
  mark?: Mark | ToolCall["status"];
  subagent?: boolean | undefined;
}

export function showMessage(step: Step): ShownMessage {
  const { role, text, line, timeMs, mark, sidechain } = step;
  const shown = { role, text, line, time: new Date(timeMs).toISOString(), subagent: sidechain || undefined };
  return step.role === "tool" ? { ...shown, mark: mark ?? step.status } : { ...shown, via: step.via, mark };
}
