import type { Usage } from "../agents/kit/backend.js";

export { addUsage } from "../agents/kit/model-exchange.js";
export type { Usage };

/** One language model, whichever backend serves it. It has no tools, and all text is redacted before it is sent. */
export interface Model {
  readonly backend: string;
  /** Absent when the backend's own default is used. */
  readonly name: string | undefined;
  /** The context size: instructions, content and reply together. */
  readonly tokenBudget: number;
  /**
   * Backs off a few times on a rate limit and asks once more after an invalid reply. Then it throws a WatchmateError
   * whose code is a ModelFault, with `retryAfterMs` where the provider gave one.
   */
  ask<T>(request: ModelRequest<T>): Promise<ModelReply<T>>;
}

export interface ModelRequest<T> {
  /** Trusted text, from `prompts/`. */
  instructions: string;
  /** Holds the untrusted text, fenced. */
  prompt: string;
  /** JSON Schema of the reply, in the strict form: an object, every property required, no others allowed. */
  schema: Record<string, unknown>;
  /** Gets each JSON value of the reply (bare, fenced or amid prose) in turn; returns undefined for one that will not do. */
  accept: (json: unknown) => T | undefined;
  signal: AbortSignal;
}

export interface ModelReply<T> {
  value: T;
  usage: Usage;
}
