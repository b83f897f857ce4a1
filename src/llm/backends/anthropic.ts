import Anthropic from "@anthropic-ai/sdk";
import * as z from "zod";
import type { BackendFailure, ModelAnswer, ModelAttempt } from "../../agents/kit/backend.js";
import { failureOfStop, instructionsWithSchema } from "../../agents/kit/model-exchange.js";
import type { Context } from "../../core/context.js";
import { callApi, errorInBody } from "./api-call.js";

export function complete(attempt: ModelAttempt, { env }: Context): Promise<ModelAnswer | BackendFailure> {
  return callApi(attempt, env, async ({ fetch, signal, enforceSchema }) => {
    const client = new Anthropic({
      apiKey: env.ANTHROPIC_API_KEY || null,
      authToken: env.ANTHROPIC_AUTH_TOKEN || null,
      baseURL: env.ANTHROPIC_BASE_URL || "https://api.anthropic.com",
      timeout: attempt.timeoutMs + 1000,
      maxRetries: 0,
      logLevel: "off",
      fetch,
    });
    const body: unknown = await client.messages.create(
      {
        model: attempt.model ?? "",
        max_tokens: attempt.maxReplyTokens,
        system: instructionsWithSchema(attempt),
        messages: [{ role: "user", content: attempt.prompt }],
        ...(enforceSchema && { output_config: { format: { type: "json_schema", schema: attempt.schema } } }),
      },
      { signal },
    );
    return errorInBody(body) ?? readMessage(body);
  });
}

const count = z.number().catch(0);
const message = z.object({
  content: z.array(z.object({ type: z.string(), text: z.string().default("") })),
  stop_reason: z.string().nullish(),
  usage: z
    .object({
      input_tokens: count,
      cache_creation_input_tokens: count,
      cache_read_input_tokens: count,
      output_tokens: count,
    })
    .optional(),
});

function readMessage(body: unknown): ModelAnswer | BackendFailure {
  const { data } = message.safeParse(body);
  if (!data) return { message: `its reply is not a message: ${JSON.stringify(body)}` };
  const tokens = data.usage && {
    input_tokens: data.usage.input_tokens + data.usage.cache_creation_input_tokens + data.usage.cache_read_input_tokens,
    output_tokens: data.usage.output_tokens,
  };
  const text = data.content.map((block) => (block.type === "text" ? block.text : "")).join("");
  return failureOfStop(data.stop_reason) ?? { text, usage: tokens ?? {} };
}
