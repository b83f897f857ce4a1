import type { BackendFailure, ModelFault } from "../agents/kit/backend.js";
import type { Context } from "../core/context.js";
import { WatchmateError } from "../text/errors.js";
import { printable } from "../text/format.js";
import { redactedLine } from "../text/redact.js";
import type { Backend } from "./backends/index.js";

/** The providers' words and statuses for each fault. The first that fits decides. */
const SIGNS: readonly (readonly [ModelFault, statuses: readonly number[], words: RegExp])[] = [
  // OpenRouter answers 403 to a prompt that its moderation flagged.
  ["refused", [], /\bmoderation\b|was flagged|content[ _](?:management )?(?:policy|filter)/i],
  [
    "bad_login",
    [401, 403],
    /no_credential|(?:invalid|incorrect|missing)[ _](?:x-)?api[ _-]key|api key not valid|unauthorized/i,
  ],
  // OpenAI says this with a 429 and Groq with a 413. No wait makes room for such a request.
  ["too_large_for_rate_limit", [], /request too large.{0,200}(?:per min|TPM)/i],
  ["usage_limit", [402], /usage limit|insufficient_quota|exceeded your current quota|credit balance|out of credits/i],
  ["rate_limit", [429, 529], /rate[ _]limit|too many requests|overloaded|RESOURCE_EXHAUSTED/i],
  [
    "prompt_too_long",
    [413],
    /prompt is too long|prompt_too_long|context[ _](?:window|length|size)|input token count|request_too_large/i,
  ],
  ["reply_cut", [], /output limit was reached/i],
];

/** The error for what a backend said: the fault as its code, the backend's words, and a remedy. */
export function modelFault(failure: BackendFailure, backend: Backend, context: Context): WatchmateError {
  const fault = classify(failure, backend.wordings);
  const said = redactedLine(printable(failure.message), 300).replace(/\.$/, "");
  return new WatchmateError(
    fault,
    `The ${backend.name} backend ${SUMMARIES[fault]}: ${said}.`,
    remedy(fault, backend, context),
    retryAfterMs(failure, context.now()),
  );
}

export function classify({ fault, message, status }: BackendFailure, wordings: Backend["wordings"] = {}): ModelFault {
  if (fault) return fault;
  // Google's per-minute limit also speaks of a quota, but says when to come back.
  const passes = /retry in [\d.]+m?s/i.test(message);
  const sign = SIGNS.find(
    ([each, statuses, words]) =>
      !(each === "usage_limit" && passes) &&
      (statuses.includes(status ?? 0) || words.test(message) || wordings[each]?.test(message)),
  );
  return sign?.[0] ?? "unavailable";
}

const SUMMARIES: Record<ModelFault, string> = {
  rate_limit: "is rate limited",
  usage_limit: "has reached its usage limit",
  bad_login: "has no valid login",
  prompt_too_long: "found the prompt too long",
  too_large_for_rate_limit: "allows fewer tokens a minute than this one request has",
  prompt_cut: "cut the prompt short without saying so, and its reply was thrown away",
  reply_cut: "stopped before the end of its reply",
  refused: "refused to answer",
  unsupported_version: "cannot be used safely",
  timeout: "timed out",
  invalid_reply: "gave no usable JSON, twice",
  missing_program: "is not installed",
  unavailable: "failed",
};

function remedy(fault: ModelFault, backend: Backend, context: Context): string {
  const setting = (key: string): string => `backends.${backend.name}.${key} in ${context.configFile}`;
  const remedies: Record<ModelFault, string> = {
    rate_limit: "Wait a minute and try again, or choose another backend.",
    usage_limit: "Wait for the limit to reset, or choose another backend.",
    bad_login: loginRemedy(backend, context),
    prompt_too_long: `Lower ${setting("token_budget")}.`,
    too_large_for_rate_limit: `Set ${setting("token_budget")} below that limit.`,
    prompt_cut: `Raise the server's context size, or set ${setting("token_budget")} to the size that it has.`,
    reply_cut: `Lower ${setting("token_budget")} for shorter replies, or choose a model that can write more.`,
    refused: "Leave out the part that it objects to, or choose another model or backend.",
    unsupported_version: "Choose another backend.",
    timeout: `Check that the provider can be reached, or raise ${setting("timeout_seconds")}.`,
    invalid_reply: "Try again, or choose another model or backend.",
    missing_program: "Install it, add its folder to this server's PATH, or choose another backend.",
    unavailable: "Check the backend by itself, or choose another one.",
  };
  return remedies[fault];
}

function loginRemedy(backend: Backend, { env, surface }: Context): string {
  const { keyVariables, login } = backend;
  const present = keyVariables.find((name) => env[name]);
  if (present) return `Check the key in ${present}.`;
  const ways = [login && `Log in (${login})`, keyVariables[0] && `${login ? "set" : "Set"} ${keyVariables[0]}`]
    .filter(Boolean)
    .join(", or ");
  const stripped =
    " No key reached this server: some agents strip keys from a server's environment, so a key must be named in watchmate's MCP registration.";
  return `${ways}.${surface === "mcp" ? stripped : ""}`;
}

function retryAfterMs({ retryAfter, message }: BackendFailure, now: number): number | undefined {
  if (retryAfter) {
    const ms = /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - now;
    if (Number.isFinite(ms)) return Math.max(0, ms);
  }
  const [, amount, unit] = /(?:try again|retry) in (\d+(?:\.\d+)?) ?(ms|s)/i.exec(message) ?? [];
  return amount ? Number(amount) * (unit === "ms" ? 1 : 1000) : undefined;
}
