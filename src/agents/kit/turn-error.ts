import type { TurnError } from "./screen-reading.js";

const RATE_LIMIT =
  /\b429\b|rate.?limit|too many requests|usage limit|quota|resource.?exhausted|hit your .{0,20}limit|(?:session|weekly|monthly|hour|daily|opus|spend(?:ing)?) limit|out of extra usage/i;
const RESET =
  /(?:try again (?:at|in|on|after)|resets?(?: at| in| on| after)?|(?:continuing|resuming) automatically (?:at|in)) ((?:[A-Z][a-z]{2,8} )?\d[^·|[\]]{0,50}?)(?=\.(?:\s|$)|\s*[·|[\]]|$| \/)/i;

/** Classifies an agent's error message, and finds when it says that it will end. */
export function turnErrorOf(message: string, retrying: boolean): TurnError {
  // OpenCode draws its spinner over the spaces of the message.
  const text = message.replace(/[■⬝]+/g, " ").replace(/\s+/g, " ").trim();
  return {
    kind: RATE_LIMIT.test(text) ? "rate_limit" : "api_error",
    message: text,
    retrying,
    retryInSeconds: retrying ? secondsAfter(/retrying in/i, text) : undefined,
    resetsAt: RESET.exec(text)?.[1],
  };
}

/** The duration, such as `1m 20s`, that follows a phrase. */
export function secondsAfter(phrase: RegExp, text: string): number | undefined {
  const found = phrase.exec(text);
  const parts = found && /^ ~?(?:(\d+)h ?)?(?:(\d+)m ?)?(?:(\d+) ?s)?/.exec(text.slice(found.index + found[0].length));
  if (!parts || !/\d/.test(parts[0])) return undefined;
  return Number(parts[1] ?? 0) * 3600 + Number(parts[2] ?? 0) * 60 + Number(parts[3] ?? 0);
}
