import OpenAI from "openai";
import * as z from "zod";
import type { BackendFailure, ModelAnswer, ModelAttempt } from "../../agents/kit/backend.js";
import { failureOfStop, instructionsWithSchema } from "../../agents/kit/model-exchange.js";
import type { Context } from "../../core/context.js";
import { callApi, errorInBody } from "./api-call.js";

/** Chat Completions with only the fields that every compatible server knows. */
export function complete(attempt: ModelAttempt, { env }: Context): Promise<ModelAnswer | BackendFailure> {
  return callApi(attempt, env, async ({ fetch, signal, enforceSchema }) => {
    const client = new OpenAI({
      // A local server needs no key, but the library demands one.
      apiKey: env.OPENAI_API_KEY || "none",
      baseURL: env.OPENAI_BASE_URL || "https://api.openai.com/v1",
      timeout: attempt.timeoutMs + 1000,
      maxRetries: 0,
      logLevel: "off",
      fetch,
    });
    const body: unknown = await client.chat.completions.create(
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
    return errorInBody(body) ?? readCompletion(body);
  });
}

const part = z.object({ type: z.string(), text: z.string().optional(), refusal: z.string().optional() });
const choice = z.looseObject({
  finish_reason: z.string().nullish(),
  message: z
    .object({ content: z.union([z.string(), z.array(part)]).nullish(), refusal: z.string().nullish() })
    .nullish(),
});
const completion = z.object({
  choices: z.array(choice),
  usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }).partial().optional().catch(undefined),
});

function readCompletion(body: unknown): ModelAnswer | BackendFailure {
  const { choices: [first] = [], usage } = completion.safeParse(body).data ?? {};
  if (!first) return { message: `its reply is not a chat completion: ${JSON.stringify(body)}` };
  const content = first.message?.content ?? "";
  const parts = typeof content === "string" ? [{ type: "text", text: content }] : content;
  const refusal = first.message?.refusal || parts.find((each) => each.refusal)?.refusal;
  if (refusal) return { fault: "refused", message: refusal };
  return (
    errorInBody(first) ??
    failureOfStop(first.finish_reason) ?? {
      text: parts.map(({ type, text = "" }) => (type === "text" ? text : "")).join(""),
      usage: { input_tokens: usage?.prompt_tokens, output_tokens: usage?.completion_tokens },
    }
  );
}
