// Claude Code 2.1.322 to 2.1.358: how a turn's errors are shown.
import { prose, type Row } from "../../kit/rows.js";
import type { TurnError } from "../../kit/screen-reading.js";
import { turnErrorOf } from "../../kit/turn-error.js";

const LIMIT = /^(?:You['’](?:ve (?:hit|reached) your|re out of)|(?:[\w-]+ ){0,3}limit reached)/i;
const ERROR =
  /^(?:API Error|Credit balance|Not logged in|Invalid API key|Prompt is too long|Context limit reached|Request timed out|OAuth token|Login expired|Please run \/login|Your (?:account|organization) (?:does not|has been|has no))/i;
const WAITS_ITSELF = /continu(?:ing|es?) automatically|resum(?:ing|es?) automatically|auto-?(?:continu|resum)/i;
/** The wait is off, or is over and the agent has not gone on. */
const WAIT_ENDED = /^Automatic continue|will not resume|limit (?:has reset|available).* (?:enter|send a prompt)/i;
/** A longer message is the model's own, whatever it starts with. */
const MAX_ERROR_CHARS = 600;

/** The error that stopped the last turn, wherever it stands in it. A later message of the model's shows that it is over. */
export function errorIn(
  entries: readonly (readonly Row[])[],
  { placeholder, footer }: { placeholder: string; footer: string },
): TurnError | undefined {
  const messages: string[] = [];
  let waitEnded = false;
  for (const entry of entries.toReversed()) {
    const text = prose(entry);
    const [own = "", ...results] = text.slice(2).split(" ⎿ ");
    const isPrompt = /^[❯>]/.test(text);
    const isMessage = /^[●⏺]/.test(text);
    const result = results.at(-1) ?? "";
    if (/^[❯>] \//.test(text)) break;
    if (!isPrompt && messages.length === 0 && WAIT_ENDED.test(own)) waitEnded = true;
    // Under a tool's call stands its output, in which only a limit is the agent's own.
    if (LIMIT.test(result) || ((isPrompt || /^∷|^⎿/.test(text)) && ERROR.test(result))) messages.unshift(result);
    const reports = !isPrompt && own.length < MAX_ERROR_CHARS && (LIMIT.test(own) || ERROR.test(own));
    if (reports) messages.unshift(own);
    if (isPrompt || (isMessage && !reports) || /^∷ Interrupted/.test(text)) break;
  }
  // The footer shows the agent's own wait for as long as that lasts.
  const waiting = /⚠ ((?:\w+ ){0,3}limit reached.*?Continuing (?:automatically|shortly)[^·]*)/i.exec(footer)?.[1];
  if (waiting) return turnErrorOf(messages.length > 0 ? messages.join(" · ") : waiting, true, waiting);
  if (messages.length === 0)
    return /^(?:Once fixed|Send a message to try again)/.test(placeholder)
      ? turnErrorOf(placeholder, false)
      : undefined;
  const message = messages.join(" · ");
  return turnErrorOf(message, !waitEnded && WAITS_ITSELF.test(message));
}

/** The first attempts say only "API error". A wait far beyond the backoff came from Retry-After, which marks a 429. */
export function retryOf(status: string): TurnError {
  const error = turnErrorOf(status, true);
  const attempt = Number(/attempt (\d+)/.exec(status)?.[1] ?? 1);
  const toldToWait = /^API error/.test(status) && (error.retryInSeconds ?? 0) > 2 ** attempt;
  return toldToWait ? { ...error, kind: "rate_limit", transient: false } : error;
}
