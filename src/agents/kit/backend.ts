// The contract of a model backend.
import type { Environment, ProcessResult } from "../../system/process.js";

/** An agent's CLI, run without tools as a language model. */
export interface AgentBackend {
  /** The variables that may hold its key. */
  keyVariables: readonly string[];
  /** How a person logs in. */
  login: string;
  /** Its own words for a fault, besides the providers' words that it passes on. */
  wordings: Partial<Record<ModelFault, RegExp>>;
  complete(attempt: ModelAttempt, place: HeadlessRun): Promise<ModelAnswer | BackendFailure>;
  /** What it said on stderr about why it was still waiting when its time ran out. */
  explainTimeout?(stderr: string): BackendFailure | undefined;
}

/** The temporary place of one headless run. */
export interface HeadlessRun {
  /** The environment that the program inherits. */
  env: Environment;
  /** Writes a file that the CLI needs, outside the working folder, and gives its path. */
  file: (name: string, content: string) => Promise<string>;
  /** Runs the agent's program in an empty folder. A timeout or a missing program is thrown as its fault. */
  run: (args: readonly string[], options?: { input?: string; env?: Environment }) => Promise<ProcessResult>;
}

/** One attempt at a question, already redacted. */
export interface ModelAttempt {
  instructions: string;
  prompt: string;
  schema: Record<string, unknown>;
  model: string | undefined;
  timeoutMs: number;
  maxReplyTokens: number;
  signal: AbortSignal;
}

export interface ModelAnswer {
  text: string;
  usage: Usage;
}

/** Each figure is present where the backend reports it. */
export interface Usage {
  input_tokens?: number;
  output_tokens?: number;
  cost_usd?: number;
}

/** What a backend said about a failure. */
export interface BackendFailure {
  message: string;
  /** Given when the backend's reply names the fault outright. Otherwise the message and the status decide. */
  fault?: ModelFault | undefined;
  status?: number | null | undefined;
  /** The Retry-After header. */
  retryAfter?: string | null | undefined;
}

/** `unavailable` is any other failure of the backend: a server error, no network, a crash. */
export type ModelFault =
  | "rate_limit"
  | "too_large_for_rate_limit"
  | "usage_limit"
  | "bad_login"
  | "prompt_too_long"
  | "prompt_cut"
  | "reply_cut"
  | "refused"
  | "timeout"
  | "invalid_reply"
  | "missing_program"
  | "unsupported_version"
  | "unavailable";
