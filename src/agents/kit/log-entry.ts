// What a log source makes of its records.
import type { LoggedCall, TurnEnding } from "./logged-turn.js";

/** Why a message may not stand as it reads. An inherited one was copied from the session that this one forked from. */
export type Mark = "interrupted" | "withdrawn" | "rewound" | "inherited";

export type CallOutcome = "ok" | "failed" | "denied";

interface DraftMarks {
  /** Items with the same key are one item, written again. */
  key?: string | undefined;
  /** Part of a subagent's conversation. */
  sidechain?: boolean | undefined;
  /** The model's copy of what the log may also hold as an event. The event wins. */
  fallback?: boolean | undefined;
  mark?: Mark | undefined;
  /** The git branch, where the record names it. */
  branch?: string | undefined;
}

export interface Speech extends DraftMarks {
  /** `parent` is the agent that gave a subagent its task, and `supervisor` one that typed into this agent's pane. */
  role: "user" | "assistant" | "parent" | "supervisor";
  text: string;
  /** `summary` is what the agent wrote for itself when its context was compacted. */
  via?: "command" | "queued" | "rejection" | "answer" | "plan" | "summary" | undefined;
  /** The record that a prompt continues from. A second prompt from the same one is a rewind. */
  follows?: string | undefined;
  /** For a plan: `ok` when it was approved. */
  outcome?: CallOutcome | undefined;
  /** The call that this answers, where the answer names its questions only by their ids. */
  answersCall?: string | undefined;
}

export interface Todo {
  id?: string | undefined;
  text?: string | undefined;
  status?: "open" | "active" | "done" | "dropped" | undefined;
}

/** The whole todo list, or changes to the items with these ids. */
export interface TodoUpdate {
  whole: boolean;
  items: Todo[];
}

export interface CallDraft extends DraftMarks {
  role: "tool";
  call: LoggedCall;
  /** What to show after the tool's name when the call has neither a command nor changed files. */
  label: string;
  /** `pending` where the record itself says that it waits, and `over` where it is written only after the call. */
  stage?: "pending" | "over" | undefined;
  todos?: TodoUpdate | undefined;
  /** The questions that it asks, by their ids. */
  questions?: Record<string, string> | undefined;
}

interface CallResult {
  kind: "result";
  id: string;
  outcome: CallOutcome;
  /** Given for commands and for failures. */
  output: string;
  /** Where the next command will run. */
  cwd?: string | undefined;
  /** The command still runs in this terminal, and a later `input` call gets the rest of its output. */
  terminal?: string | undefined;
  todos?: TodoUpdate | undefined;
}

/** Tokens, and their cost where the agent reckons one. `input` is without the cached ones. */
export type Spent = Record<"input" | "cached" | "output" | "costUsd", number>;

/** How much of a plan's limit is used up. */
export interface UsageLimit {
  used_percent: number;
  window_minutes: number | undefined;
}

/** Something that changes how other items are read, or that tells how the turn stands. */
export type Signal = DraftMarks & { role: "signal" } & (
    | { kind: "turn_start"; id?: string | undefined }
    /** The model begins a reply, so every call of its earlier replies is over. */
    | { kind: "reply_start"; id: string }
    /** A reply of which the record does not tell whether it ends the turn. */
    | { kind: "maybe_end" }
    | { kind: "turn_end"; ending: Exclude<TurnEnding, "asked">; error?: string | undefined }
    /** The turn ends here if its last call was refused without a word. */
    | { kind: "end_if_denied" }
    | { kind: "retry"; error: string }
    | { kind: "context"; percent: number }
    /** The agent goes into or out of a mode in which it should only plan. */
    | { kind: "planning"; on: boolean }
    | CallResult
    | {
        kind: "usage";
        spent: Spent;
        id: string | undefined;
        cumulative: boolean | undefined;
        limits: UsageLimit[] | undefined;
      }
    /** A program that makes calls, each of which is logged only when it is over. */
    | { kind: "script"; id: string; calls: () => LoggedCall[] }
    | { kind: "rewind_to"; target: string }
    /** A record of a log that is a tree. Without a `parent` it follows the record before it, and with null it is a root. */
    | { kind: "node"; id: string; parent: string | null | undefined }
    /** The oldest queued prompt is sent as a record of its own or read in mid-turn, or all of them are taken back. */
    | { kind: "queue"; change: "sent" | "read" | "taken_back" }
    | { kind: "rollback"; turns: number }
    /** The records that follow at once are copies: of this session's own, or of the one that it forked from. */
    | { kind: "replay" }
    | { kind: "fork"; id: string }
    | { kind: "branch" }
    /** A part of the log was not read. */
    | { kind: "gap" }
  );

export type Draft = Speech | CallDraft | Signal;

export const TURN_START: Signal = { role: "signal", kind: "turn_start" };

export function turnEnd(ending: Exclude<TurnEnding, "asked">, error?: string): Signal {
  return { role: "signal", kind: "turn_end", ending, error };
}

export function callResult(id: string, outcome: CallOutcome, output = ""): Signal & { kind: "result" } {
  return { role: "signal", kind: "result", id, outcome, output };
}
