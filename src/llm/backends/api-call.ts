import * as z from "zod";
import type { BackendFailure, ModelAnswer, ModelAttempt } from "../../agents/kit/backend.js";
import { instructionsWithSchema } from "../../agents/kit/model-exchange.js";
import type { Environment } from "../../system/process.js";
import { errorMessage } from "../../text/errors.js";
import { isObject } from "../../text/json.js";
import { wasCut } from "../tokens.js";
import { openConnection } from "./connection.js";

/** One request, made with `fetch` and ended by `signal`. */
type Send = (request: {
  fetch: typeof fetch;
  signal: AbortSignal;
  enforceSchema: boolean;
}) => Promise<ModelAnswer | BackendFailure>;

/** Makes one API request under the attempt's timeout. A server that refuses schema enforcement is asked again without it. */
export async function callApi(
  attempt: ModelAttempt,
  env: Environment,
  send: Send,
): Promise<ModelAnswer | BackendFailure> {
  attempt.signal.throwIfAborted();
  const connection = openConnection(env);
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  const timer = setTimeout(stop, attempt.timeoutMs);
  attempt.signal.addEventListener("abort", stop);
  const request = (enforceSchema: boolean) =>
    send({ fetch: connection.fetch, signal: controller.signal, enforceSchema }).catch(failureOf);
  try {
    let outcome = await request(true);
    if ("message" in outcome && refusesSchema(outcome)) outcome = await request(false);
    attempt.signal.throwIfAborted();
    if ("text" in outcome) return silentCut(attempt, outcome) ?? outcome;
    if (!controller.signal.aborted) return outcome;
    return { fault: "timeout", message: `no answer within ${attempt.timeoutMs / 1000} s` };
  } finally {
    clearTimeout(timer);
    attempt.signal.removeEventListener("abort", stop);
    await connection.close();
  }
}

/** Gateways such as OpenRouter answer 200 before they have asked the provider, and then put the error in the body. */
export function errorInBody(body: unknown): BackendFailure | undefined {
  const error = isObject(body) ? body.error : undefined;
  if (!error) return undefined;
  if (!isObject(error)) return { message: String(error) };
  const message = typeof error.message === "string" ? error.message : JSON.stringify(error);
  const kind = [error.type, error.code].find((word) => typeof word === "string");
  return { message: kind ? `${message} (${kind})` : message, status: Number(error.code ?? error.status) || undefined };
}

/** Ollama cuts a prompt to its context and answers as usual. Only the count of the tokens that it read shows that. */
function silentCut(attempt: ModelAttempt, { usage: { input_tokens: read } }: ModelAnswer): BackendFailure | undefined {
  if (!read || !wasCut(`${instructionsWithSchema(attempt)}\n${attempt.prompt}`, read)) return undefined;
  return { fault: "prompt_cut", message: `the server counted only ${read} tokens of it` };
}

function refusesSchema({ status, message }: BackendFailure): boolean {
  return (
    (status === 400 || status === 422) &&
    /response_format|output_config|output format|schema|structured output/i.test(message)
  );
}

/** Both providers' libraries throw errors of this shape. */
const apiError = z.object({
  status: z.number().optional(),
  code: z.unknown().optional(),
  headers: z
    .custom<Headers>((value) => isObject(value) && typeof value.get === "function")
    .optional()
    .catch(undefined),
});

function failureOf(error: unknown): BackendFailure {
  const { status, code, headers } = apiError.safeParse(error).data ?? {};
  let cause = error;
  while (cause instanceof Error && cause.cause instanceof Error) cause = cause.cause;
  const details = [typeof code === "string" ? code : "", cause === error ? "" : errorMessage(cause)].filter(Boolean);
  return {
    status,
    retryAfter: headers?.get("retry-after"),
    message: errorMessage(error) + details.map((detail) => ` (${detail})`).join(""),
  };
}
