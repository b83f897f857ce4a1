// Claude Code 2.1.358: what the conversation above the input box says about the turn.
import { indentOf, paragraphs, prose, type Row, splitBefore } from "../../kit/rows.js";
import type { ScreenReading, TurnError } from "../../kit/screen-reading.js";
import type { Snapshot } from "../../kit/snapshot.js";
import { turnErrorOf } from "../../kit/turn-error.js";

interface Surroundings {
  footer: string;
  placeholder: string;
  /** The footer would not show "esc to interrupt": a draft, a narrow pane or a custom status line hides it. */
  hintsHidden: boolean;
}

/** Any glyph but those of messages, prompts and notices: the spinner's frames differ between terminals. */
const STATUS_LINE = /^[^\w\s●⏺❯>!∷▝▐│╭╰] /u;
const ERROR_REPLY =
  /^(?:API Error|Credit balance|Not logged in|Invalid API key|Prompt is too long|Context limit reached|Request timed out|OAuth token|Login expired|You['’](?:ve hit your|re out of)|.{0,30}limit reached)/i;
/** Right-aligned hints and tmux tips that come and go above the input box. */
const NOTICE = /^ {2}tmux |· \/effort$|^ +ctrl\+g to edit/;

export function readTurn(above: readonly Row[], around: Surroundings, snapshot: Snapshot): ScreenReading {
  const transcript = above.filter((row) => !NOTICE.test(row.text));
  const entries = splitBefore(transcript, (row) => indentOf(row) === 0);
  const entry = entries.at(-1) ?? [];
  const text = prose(entry);
  const head = prose(paragraphs(entry)[0] ?? []).split(" ⎿")[0] ?? "";
  const status = indentOf(entry[0] ?? { text: "", runs: [] }) === 0 && STATUS_LINE.test(head) ? head.slice(2) : "";
  const working = (reasoning: string, more: Partial<ScreenReading> = {}): ScreenReading => ({
    state: "working",
    reasoning,
    transcript,
    ...more,
  });
  const failed = (error: TurnError, reasoning: string): ScreenReading => ({
    state: "error",
    error,
    reasoning,
    transcript,
  });

  if (/· retrying|attempt \d+\/\d+/i.test(status))
    return failed(retryOf(status), "The status line counts down to a retry.");
  const subagents = /^Waiting for (\d+) (?:background|dynamic)/.exec(status)?.[1];
  if (subagents) return working("It waits for background agents.", { activity: status, subagents: Number(subagents) });
  const done = /^\S+ for \d+[hms]/.test(status);
  if (!done && status.includes("…")) return working("A spinner line is above the input box.", { activity: status });
  if (/(?:^|· |\) )esc to(?: int| i…| in…| ?…)/.test(around.footer))
    return working('The footer says "esc to interrupt".');
  if (/^[◐◑]/.test(snapshot.title)) return working("The title shows a spinner.");
  if (/queued messages/.test(around.placeholder)) return working("A message is queued behind the running turn.");

  const error = errorIn(done ? prose(entries.at(-2) ?? []) : text, around.placeholder);
  if (error) return failed(turnErrorOf(error, false), "The last turn ended in an error.");
  if (around.hintsHidden && snapshot.agent_status?.status !== "idle" && isUnfinished(entry, text)) {
    return working("The last message has no end-of-turn line, and the footer's hints are hidden.");
  }
  return { state: "idle", reasoning: "The input box is open, with no spinner or interrupt hint.", transcript };
}

/** The first attempts say only "API error". A wait far beyond the backoff came from Retry-After, which marks a 429. */
function retryOf(status: string): TurnError {
  const error = turnErrorOf(status, true);
  const attempt = Number(/attempt (\d+)/.exec(status)?.[1] ?? 1);
  const toldToWait = /^API error/.test(status) && (error.retryInSeconds ?? 0) > 2 ** attempt;
  return toldToWait ? { ...error, kind: "rate_limit" } : error;
}

function errorIn(entry: string, placeholder: string): string | undefined {
  const notice = entry.startsWith("∷ ") ? entry.slice(2) : undefined;
  const reply = entry.startsWith("❯") && !entry.startsWith("❯ /") ? entry.split("⎿").at(-1)?.trim() : undefined;
  const message = notice ?? (entry.includes("⎿") ? reply : undefined);
  if (message && ERROR_REPLY.test(message)) return message;
  return /^(?:Once fixed|Send a message to try again)/.test(placeholder) ? (message ?? placeholder) : undefined;
}

function isUnfinished(entry: readonly Row[], text: string): boolean {
  if (/⎿ (?:Interrupted|User rejected)|Declined to answer|Claude Code v\d|^▝/.test(text)) return false;
  const startsOffScreen = entry.length > 0 && entry.every((row) => indentOf(row) > 0) && text !== "";
  return /^[●⏺]/.test(text) || startsOffScreen || (/^❯ [^/]/.test(text) && /⎿ (?:Queued|\$)/.test(text));
}
