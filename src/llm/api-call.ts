import { z } from "zod";
import type { ModelBackend } from "../core/config/models.js";
import type { Context } from "../core/context.js";
import { errorMessage } from "../text/errors.js";
import type { Answer, Attempt } from "./backend.js";
import { type Failure, faultFrom, modelFault } from "./faults.js";

type Send = (signal: AbortSignal, enforceSchema: boolean) => Promise<Answer>;

/** Makes one API request under the attempt's timeout. A server that refuses schema enforcement is asked again without it. */
export async function callApi(backend: ModelBackend, attempt: Attempt, context: Context, send: Send): Promise<Answer> {
  attempt.signal.throwIfAborted();
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  const timer = setTimeout(stop, attempt.timeoutMs);
  attempt.signal.addEventListener("abort", stop);
  try {
    return await send(controller.signal, true).catch((error: unknown) => {
      if (!refusesSchema(failureOf(error))) throw error;
      return send(controller.signal, false);
    });
  } catch (error) {
    attempt.signal.throwIfAborted();
    if (controller.signal.aborted)
      throw modelFault("timeout", backend, `no answer within ${attempt.timeoutMs / 1000} s`, context);
    throw faultFrom(failureOf(error), backend, context);
  } finally {
    clearTimeout(timer);
    attempt.signal.removeEventListener("abort", stop);
  }
}

function refusesSchema({ status, message }: Failure): boolean {
  return (
    (status === 400 || status === 422) &&
    /response_format|output_config|output format|schema|structured output/i.test(message)
  );
}

/** Both providers' libraries throw errors of this shape. */
const apiError = z.object({
  status: z.number().optional(),
  code: z.unknown().optional(),
  headers: z.instanceof(Headers).optional().catch(undefined),
});

function failureOf(error: unknown): Failure {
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
