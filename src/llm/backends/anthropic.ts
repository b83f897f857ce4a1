import Anthropic from "@anthropic-ai/sdk";
import { instructionsWithSchema } from "../agent-run.js";
import { callApi } from "../api-call.js";
import type { Complete } from "../backend.js";

export const complete: Complete = (attempt, context) => {
  const { ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN, ANTHROPIC_BASE_URL } = context.env;
  const client = new Anthropic({
    apiKey: ANTHROPIC_API_KEY || null,
    authToken: ANTHROPIC_AUTH_TOKEN || null,
    baseURL: ANTHROPIC_BASE_URL || "https://api.anthropic.com",
    timeout: attempt.timeoutMs + 1000,
    maxRetries: 0,
    logLevel: "off",
  });
  return callApi("anthropic", attempt, context, async (signal, enforceSchema) => {
    const { content, usage } = await client.messages.create(
      {
        model: attempt.model ?? "",
        max_tokens: attempt.maxReplyTokens,
        system: instructionsWithSchema(attempt),
        messages: [{ role: "user", content: attempt.prompt }],
        ...(enforceSchema && { output_config: { format: { type: "json_schema", schema: attempt.schema } } }),
      },
      { signal },
    );
    const text = content.map((block) => (block.type === "text" ? block.text : "")).join("");
    return { text, usage: { input_tokens: usage.input_tokens, output_tokens: usage.output_tokens } };
  });
};
