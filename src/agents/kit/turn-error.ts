import { resetWordsIn } from "./reset-words.js";
import type { TurnError } from "./screen-reading.js";

const RATE_LIMITS = [
  /rate.?limit|too many requests|quota|resource.?exhausted|out of (?:extra )?usage/i,
  /(?:hit|reached) your (?!context).{0,30}limit/i,
  /(?:usage|session|weekly|monthly|hour|daily|opus|spend(?:ing)?|free(?: model)?|ClinePass).limit/i,
];

/** What a further try does not mend, whatever the status: a login, a bill, the request itself, a full context. */
const LASTING = [
  /api.?key|\blog ?in\b|logged in|sign in|oauth|authenticat|unauthori[sz]ed|forbidden|permission.denied|certificate/i,
  /billing|credit|balance|payment|insufficient|subscription/i,
  /invalid.(?:request|argument)|bad request|unsupported|not supported|model.{0,40}not.found|policy/i,
  /context.(?:window|length|limit|size)|too (?:long|large)|maximum.{0,30}tokens/i,
];

/** A fault of the server, of the network, or of a stream that broke off. */
const PASSING = [
  /overloaded|high (?:demand|load)|at capacity|server.(?:side|error|had an error|is busy)|internal.error/i,
  /bad gateway|(?:service|temporarily|currently).unavailable|upstream (?:connect|error)/i,
  /timed? ?out|deadline.exceeded|network (?:error|connection)|fetch failed|(?:unable to|cannot|failed to) connect/i,
  /connection.{0,20}(?:error|reset|refused|closed|lost|failed|dropped)|error sending request|socket hang up/i,
  /\b(?:ECONN[A-Z]+|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|EPIPE|E(?:NET|HOST)UNREACH)\b|other side closed|premature close/i,
  /stream.{0,20}(?:disconnected|closed|ended|error|interrupted|stalled)|(?:^|: )terminated\b/i,
];

/** An HTTP status, and not a port, an amount or a part of an id. */
const STATUS =
  /(?:^\W{0,2}|(?:error|status|code|http|repeated|failed|attempts)\W{1,4}|\()([45]\d\d)(?![\w-]|[.,]\d| tokens)/i;
const REQUEST_TIMEOUT = 408;
const NOT_IMPLEMENTED = 501;

/** Classifies an agent's error message, and finds when it says that it will end. `fuller` is the same error as the agent gives it elsewhere. */
export function turnErrorOf(message: string, retrying: boolean, fuller = ""): TurnError {
  // OpenCode draws its spinner over the spaces of the message.
  const [text = "", more] = [message, fuller].map((each) => each.replace(/[■⬝\s]+/g, " ").trim());
  const all = `${text} · ${more}`;
  const status = Number(STATUS.exec(all)?.[1] ?? 0);
  const says = (patterns: readonly RegExp[]): boolean => patterns.some((pattern) => pattern.test(all));
  const limited = status === 429 || says(RATE_LIMITS);
  const passing = status ? status === REQUEST_TIMEOUT || (status >= 500 && status !== NOT_IMPLEMENTED) : says(PASSING);
  return {
    kind: limited ? "rate_limit" : "api_error",
    message: text,
    retrying,
    transient: !limited && passing && !says(LASTING),
    retryInSeconds: retrying ? secondsAfter(/retrying in/i, text) : undefined,
    resetsAt: resetWordsIn(all),
  };
}

/** The duration, such as `1m 20s`, that follows a phrase. */
export function secondsAfter(phrase: RegExp, text: string): number | undefined {
  const found = phrase.exec(text);
  const parts =
    found &&
    /^ ~?(?:(\d+) ?d(?:ays?)? ?)?(?:(\d+)h ?)?(?:(\d+)m ?)?(?:(\d+) ?s)?/.exec(
      text.slice(found.index + found[0].length),
    );
  if (!parts || !/\d/.test(parts[0])) return undefined;
  return [86_400, 3600, 60, 1].reduce((sum, seconds, at) => sum + Number(parts[at + 1] ?? 0) * seconds, 0);
}
