// The package's public types. They are written out, and checked against the tools, so that they depend on no library.
// Options are camelCase. Results are the tools' own data, with the snake_case fields of `--json`.

export interface Settings {
  /** Default: `process.env`. */
  env?: Readonly<Record<string, string | undefined>>;
  cwd?: string;
  configFile?: string;
  stateDir?: string;
  clarificationsDir?: string;
  tmuxSocket?: string;
  signal?: AbortSignal;
}

/** What every function rejects with. */
export class WatchmateError extends Error {
  constructor(code: string, message: string, next: string);
  readonly code: string;
  /** What to do about it. */
  readonly next: string;
}

/** Calls any tool with its MCP arguments, and gives its data. */
export function callTool(name: string, args?: Record<string, unknown>, settings?: Settings): Promise<unknown>;

export interface DialogOption {
  label: string;
  selected: boolean;
  keys: string;
  raw: boolean;
  effect: "allow_once" | "allow_always" | "deny" | "other";
}

export interface Verdict {
  pane: string;
  agent: string;
  state: "working" | "idle" | "blocked" | "error" | "not_agent" | "unknown";
  kind?: "permission" | "question" | "plan" | "trust" | "login" | "menu" | "rate_limit" | "api_error" | undefined;
  /** When the agent came into this state, as an ISO time. */
  since?: string | undefined;
  evidence?: ("screen" | "layout" | "title" | "status_file" | "log" | "channel")[] | undefined;
  ended?: "finished" | "asked" | "interrupted" | "denied" | "failed" | "background" | undefined;
  context_percent?: number | undefined;
  /** The error is the server's or the network's, and worth another try. */
  transient?: true | undefined;
  resets_at_time?: string | undefined;
  draft?: string | undefined;
  waiting_for?: string | undefined;
  dialog?:
    | {
        id: string;
        subject: string;
        truncated: boolean;
        risk: "low" | "medium" | "high";
        routine: boolean;
        options: DialogOption[];
      }
    | undefined;
  reasoning: string;
  source: "parser" | "llm" | "cache";
}

export function checkPane(
  pane: string,
  options?: Settings & { llm?: boolean },
): Promise<Verdict & { session?: string | undefined; last_reply?: string | undefined }>;

export function scanPanes(
  options?: Settings & { filter?: string; states?: Verdict["state"][]; llm?: boolean },
): Promise<{ panes: Verdict[] }>;

export interface NudgeOptions extends Settings {
  option?: string;
  options?: string[];
  interrupt?: boolean;
  reason?: string;
  waitSeconds?: number;
  answer?: string;
  dialogId?: string;
  text?: string;
  command?: string;
  keys?: string;
  allowShell?: boolean;
}

export function nudgePane(
  pane: string,
  options: NudgeOptions,
): Promise<{
  outcome: "submitted" | "queued" | "answered" | "sent" | "unconfirmed";
  verdict: Verdict | undefined;
  /** With `waitSeconds`, once the turn has ended. */
  reply?: string | undefined;
}>;

export interface AnalyzeOptions extends Settings {
  backend?: "auto" | "rules" | "claude" | "codex" | "gemini" | "opencode" | "anthropic" | "openai";
  model?: string;
  write?: boolean;
  output?: string;
  from?: number | string;
  to?: number | string;
  maxMarkers?: number;
  maxTokens?: number;
  maxChunks?: number;
  workers?: number;
}

export interface Marker {
  /** Seconds from the recording's start. */
  timestamp: number;
  label: string;
  category: "planning" | "design" | "implementation" | "success" | "failure";
  line: number;
}

/** Runs to the end of the analysis. */
export function analyzeCast(
  path: string,
  options?: AnalyzeOptions,
): Promise<{
  status: "done" | "partial" | "running";
  backend: string;
  markers: Marker[];
  summary?: string;
  outcome?: "success" | "failure" | "partial" | "unknown";
}>;

export interface ContextOptions extends Settings {
  pane?: string;
  minutesBack?: number;
  minMessages?: number;
  until?: string;
  task?: string;
  /** A model picks the quotations. */
  llm?: boolean;
  maxChars?: number;
}

export interface Quotation {
  text: string;
  line: number;
}

export interface SessionContext {
  /** Where the work stands, as far as the log tells. */
  state: {
    todos?: { text: string; status: "open" | "active" | "done" }[] | undefined;
    last_check?: { command: string; outcome: "passed" | "failed" | "unknown"; error?: string | undefined } | undefined;
    branch?: string | undefined;
    commits?: { hash?: string | undefined; subject: string; pushed: boolean }[] | undefined;
    uncommitted?: string[] | undefined;
  };
  /** What the agent wrote for itself at its latest compaction. */
  summary?: Quotation | undefined;
  goals: Quotation[];
  decisions: Quotation[];
  constraints: Quotation[];
  patterns: Quotation[];
  files: { path: string }[];
  messages: (Quotation & { role: string; time?: string | undefined })[];
  /** With `task`: the hand-off prompt. */
  prompt?: string | undefined;
}

/** `session` is a log's path, an id or an id's prefix. */
export function extractSessionContext(session?: string, options?: ContextOptions): Promise<SessionContext>;
