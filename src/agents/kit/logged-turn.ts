import * as z from "zod";

/** How a turn ended. `asked` is a question in prose; `background` says that work which it started still runs. */
export const ENDINGS = ["finished", "asked", "interrupted", "denied", "failed", "background"] as const;
export type TurnEnding = (typeof ENDINGS)[number];

const fileChange = z.object({
  /** As the call gives it, which may be relative to the call's folder. */
  path: z.string(),
  change: z.enum(["write", "edit", "delete", "read"]),
});

/** A tool call, in words that are the same for every agent. */
export const loggedCallSchema = z.object({
  id: z.string(),
  /** The agent's own name for the tool. */
  tool: z.string(),
  /** `input` is text for a terminal that is already running. */
  action: z.enum(["command", "input", "edit", "read", "fetch", "tool", "plan", "question"]),
  /** The command, the input, the URL, or an MCP tool as `server.tool`. */
  subject: z.string().optional(),
  files: z.array(fileChange).optional(),
  /** The whole diff, the written content, the plan, or a tool's arguments as JSON. */
  body: z.string().optional(),
  /** The folder in which it runs, where the call names one. */
  cwd: z.string().optional(),
  /** The terminal that an `input` goes to. */
  terminal: z.string().optional(),
  /** Part of the call could not be read from the log, as when a script computes an argument. */
  partial: z.boolean().optional(),
});

export type LoggedCall = z.output<typeof loggedCallSchema>;

/** What the end of a session's log says of its last turn. */
export const loggedTurnSchema = z.object({
  session: z.string(),
  running: z.boolean(),
  /** Absent while a turn runs, and before the first. */
  ended: z.enum(ENDINGS).optional(),
  /** The message of the error that ended the turn, or that is being retried. */
  error: z.string().optional(),
  /** The calls of the running turn that have no result yet, oldest first, with those of its subagents. */
  pending: z.array(loggedCallSchema),
  /** The plan with which the last turn ended, where the agent asks for its approval only after the turn. */
  plan: z.string().optional(),
  /** The agent is in a mode in which it should only plan. */
  planning: z.boolean().optional(),
  /** False where the agent logs a call only once it has been answered, so that an empty `pending` proves nothing. */
  logs_pending: z.boolean(),
  /** How much of the model's context window is used. */
  context_percent: z.number().optional(),
  /** When the last turn last moved. Other records, as of a resume, may have come since. */
  turn_ms: z.number().optional(),
  /** When the log last grew, in milliseconds since the epoch. */
  updated_ms: z.number(),
});

export type LoggedTurn = z.output<typeof loggedTurnSchema>;
