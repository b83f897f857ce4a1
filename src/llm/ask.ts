import { setTimeout as sleep } from "node:timers/promises";
import retryPrompt from "../../prompts/invalid-reply.md";
import type { ModelAnswer, ModelAttempt } from "../agents/kit/backend.js";
import type { Context } from "../core/context.js";
import { WatchmateError } from "../text/errors.js";
import { redact } from "../text/redact.js";
import type { Backend } from "./backends/index.js";
import { modelFault } from "./faults.js";
import { jsonValuesIn } from "./json-values.js";
import { addUsage, type Model, type ModelReply, type ModelRequest, type Usage } from "./model.js";

const DEFAULT_TOKEN_BUDGET = 200_000;
const DEFAULT_TIMEOUT_SECONDS = 300;
const MAX_REPLY_TOKENS = 16_000;
const BACK_OFF_MS = [1000, 4000];
/** A provider that asks for a longer pause than this is reported, not waited for. */
const MAX_PAUSE_MS = 120_000;

/** Everything that is the same for all backends: redaction, back-off, finding and checking the reply. */
export function createModel(backend: Backend, name: string | undefined, context: Context): Model {
  const { token_budget: tokenBudget = DEFAULT_TOKEN_BUDGET, timeout_seconds = DEFAULT_TIMEOUT_SECONDS } =
    context.config.backends[backend.name] ?? {};
  const limits = {
    timeoutMs: timeout_seconds * 1000,
    maxReplyTokens: Math.min(MAX_REPLY_TOKENS, Math.floor(tokenBudget / 4)),
  };

  async function ask<T>({ accept, prompt, ...request }: ModelRequest<T>): Promise<ModelReply<T>> {
    const attempt: ModelAttempt = { ...request, ...limits, prompt: redact(prompt), model: name };
    let usage: Usage = {};
    let said = "";
    for (const reminder of ["", `\n\n${retryPrompt}`]) {
      const answer = await withBackOff(
        () => complete({ ...attempt, prompt: attempt.prompt + reminder }),
        request.signal,
      );
      usage = addUsage(usage, answer.usage);
      for (const json of jsonValuesIn(answer.text)) {
        const value = accept(json);
        if (value !== undefined) return { value, usage };
      }
      said = answer.text;
    }
    throw modelFault({ fault: "invalid_reply", message: said.trim() || "an empty reply" }, backend, context);
  }

  async function complete(attempt: ModelAttempt): Promise<ModelAnswer> {
    const outcome = await backend.complete(attempt, context);
    if ("text" in outcome) return outcome;
    throw modelFault(outcome, backend, context);
  }

  return { backend: backend.name, name, tokenBudget, ask };
}

async function withBackOff(attempt: () => Promise<ModelAnswer>, signal: AbortSignal): Promise<ModelAnswer> {
  for (const backOffMs of BACK_OFF_MS) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof WatchmateError) || error.code !== "rate_limit" || (error.retryAfterMs ?? 0) > MAX_PAUSE_MS)
        throw error;
      // The jitter keeps parallel workers from coming back together.
      await sleep((error.retryAfterMs ?? backOffMs) * (1 + Math.random() / 5), undefined, { signal });
    }
  }
  return attempt();
}
