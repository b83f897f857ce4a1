import OpenAI from "openai";
import { instructionsWithSchema } from "../agent-run.js";
import { callApi } from "../api-call.js";
import type { Complete } from "../backend.js";

/** Chat Completions with only the fields that every compatible server knows. */
export const complete: Complete = (attempt, context) => {
  const { OPENAI_API_KEY, OPENAI_BASE_URL } = context.env;
  const client = new OpenAI({
    // A local server needs no key, but the library demands one.
    apiKey: OPENAI_API_KEY || "none",
    baseURL: OPENAI_BASE_URL || "https://api.openai.com/v1",
    timeout: attempt.timeoutMs + 1000,
    maxRetries: 0,
    logLevel: "off",
  });
  return callApi("openai", attempt, context, async (signal, enforceSchema) => {
    const { choices, usage } = await client.chat.completions.create(
      {
        model: attempt.model ?? "",
        messages: [
          { role: "system", content: instructionsWithSchema(attempt) },
          { role: "user", content: attempt.prompt },
        ],
        ...(enforceSchema && {
          response_format: {
            type: "json_schema",
            json_schema: { name: "reply", strict: true, schema: attempt.schema },
          },
        }),
      },
      { signal },
    );
    return {
      text: choices[0]?.message.content ?? "",
      usage: { input_tokens: usage?.prompt_tokens, output_tokens: usage?.completion_tokens },
    };
  });
};
