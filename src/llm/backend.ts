import type { Context } from "../core/context.js";
import type { ModelRequest, Usage } from "./model.js";

/** One attempt at a question, already redacted. */
export interface Attempt extends Omit<ModelRequest<unknown>, "accept"> {
  model: string | undefined;
  timeoutMs: number;
  maxReplyTokens: number;
}

export interface Answer {
  text: string;
  usage: Usage;
}

/** All that differs between backends. A failure is thrown as `modelFault(...)`. */
export type Complete = (attempt: Attempt, context: Context) => Promise<Answer>;
