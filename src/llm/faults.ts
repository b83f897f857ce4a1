import type { ModelBackend } from "../core/config/models.js";
import type { Context } from "../core/context.js";
import { WatchmateError } from "../text/errors.js";
import { printable } from "../text/format.js";
import { redactedLine } from "../text/redact.js";
import { catalog } from "./catalog.js";
import type { ModelFault } from "./model.js";

/** What a backend said about a failure. */
export interface Failure {
  message: string;
  status?: number | null | undefined;
  /** The Retry-After header. */
  retryAfter?: string | null | undefined;
}

// Seen in Claude Code 2.1.358, Codex 0.177.3, Gemini CLI 0.72.0 and OpenCode 1.19.5, which pass on the providers' words.
const TOO_LONG =
  /prompt is too long|prompt_too_long|context[ _](?:window|length|size)|ContextOverflow|input token count|input_too_large|request_too_large/i;
const USED_UP =
  /usage limit|hit your .{0,20}limit|daily quota|insufficient_quota|exceeded your current quota|credit balance|out of credits/i;
const BAD_LOGIN =
  /not logged in|no_credential|(?:invalid|incorrect|missing)[ _](?:x-)?api[ _-]key|api key not valid|unauthorized|auth method|ProviderAuth|missing environment variable|specify the \w+_API_KEY/i;
const THROTTLED = /rate[ _]limit|too many requests|overloaded|RESOURCE_EXHAUSTED/i;

export function classify({ message, status }: Failure): ModelFault {
  if (status === 401 || status === 403 || BAD_LOGIN.test(message)) return "bad_login";
  // Gemini's per-minute limit also speaks of a quota, but says when to come back.
  if ((status === 402 || USED_UP.test(message)) && !/retry in [\d.]+m?s/i.test(message)) return "usage_limit";
  if (status === 429 || status === 529 || THROTTLED.test(message)) return "rate_limit";
  return status === 413 || TOO_LONG.test(message) ? "prompt_too_long" : "unavailable";
}

export function faultFrom(failure: Failure, backend: ModelBackend, context: Context): WatchmateError {
  return modelFault(classify(failure), backend, failure.message, context, retryAfterMs(failure, context.now()));
}

const SUMMARIES: Record<ModelFault, string> = {
  rate_limit: "is rate limited",
  usage_limit: "has reached its usage limit",
  bad_login: "has no valid login",
  prompt_too_long: "found the prompt too long",
  timeout: "timed out",
  invalid_reply: "gave no usable JSON, twice",
  missing_program: "is not installed",
  unavailable: "failed",
};

export function modelFault(
  fault: ModelFault,
  backend: ModelBackend,
  detail: string,
  context: Context,
  retryAfter?: number,
): WatchmateError {
  const said = redactedLine(printable(detail), 300).replace(/\.$/, "");
  return new WatchmateError(
    fault,
    `The ${backend} backend ${SUMMARIES[fault]}: ${said}.`,
    remedy(fault, backend, context),
    retryAfter,
  );
}

function remedy(fault: ModelFault, backend: ModelBackend, context: Context): string {
  const setting = (key: string): string => `backends.${backend}.${key} in ${context.configFile}`;
  const remedies: Record<ModelFault, string> = {
    rate_limit: "Wait a minute and try again, or choose another backend.",
    usage_limit: "Wait for the limit to reset, or choose another backend.",
    bad_login: loginRemedy(backend, context),
    prompt_too_long: `Lower ${setting("token_budget")}.`,
    timeout: `Check that the provider can be reached, or raise ${setting("timeout_seconds")}.`,
    invalid_reply: "Try again, or choose another model or backend.",
    missing_program: "Install it, add its folder to this server's PATH, or choose another backend.",
    unavailable: "Check the backend by itself, or choose another one.",
  };
  return remedies[fault];
}

function loginRemedy(backend: ModelBackend, { env, surface }: Context): string {
  const { keyVariables, login } = catalog[backend];
  const present = keyVariables.find((name) => env[name]);
  if (present) return `Check the key in ${present}.`;
  const ways = [login && `Log in (${login})`, keyVariables[0] && `${login ? "set" : "Set"} ${keyVariables[0]}`]
    .filter(Boolean)
    .join(", or ");
  const stripped =
    " No key reached this server: Codex and Gemini CLI strip keys from a server's environment, so a key must be named in watchmate's MCP registration.";
  return `${ways}.${surface === "mcp" ? stripped : ""}`;
}

function retryAfterMs({ retryAfter, message }: Failure, now: number): number | undefined {
  if (retryAfter) {
    const ms = /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - now;
    if (Number.isFinite(ms)) return Math.max(0, ms);
  }
  const [, amount, unit] = /(?:try again|retry) in (\d+(?:\.\d+)?) ?(ms|s)/i.exec(message) ?? [];
  return amount ? Number(amount) * (unit === "ms" ? 1 : 1000) : undefined;
}
