// Claude Code 2.1.358: what the conversation above the input box says about the turn.
import { BLANK_ROW, indentOf, paragraphs, prose, type Row, splitBefore } from "../../kit/rows.js";
import type { ScreenReading, TurnError } from "../../kit/screen-reading.js";
import { errorIn, retryOf } from "./errors.js";

interface TurnSurroundings {
  footer: string;
  placeholder: string;
  /** The footer would not show "esc to interrupt": a draft, a narrow pane or a custom status line hides it. */
  hintsHidden: boolean;
}

/** Any glyph but those of messages, prompts, notices, past thoughts and the logo: the spinner's frames differ between terminals. */
const STATUS_LINE = /^[^\w\s●⏺❯>!∷∴⚠\u2500-\u259f] /u;
/** Right-aligned hints, tmux tips and the rating survey, which come and go above the input box. */
const NOTICE = /^ {2}tmux |· \/effort$|^ +ctrl\+g to edit|^[●⏺] How is Claude doing|^ +1: \w+ +2: /;
const CLOCK = /… ?\((?:\d+[hm] )*\d+s\b/;

export function readTurn(above: readonly Row[], around: TurnSurroundings): ScreenReading {
  const transcript = above.filter((row) => !NOTICE.test(row.text));
  const entries = splitBefore(transcript, (row) => indentOf(row) === 0);
  const entry = entries.at(-1) ?? [];
  // A notice that is not known may stand below the spinner, which its running clock still gives away.
  const earlier = entries.slice(-3).map(statusOf).findLast(Boolean) ?? "";
  const status = statusOf(entry) || (CLOCK.test(earlier) ? earlier : "");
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
  if (!done && /…|\.\.\./.test(status)) return working("A spinner line is above the input box.", { activity: status });
  const error = errorIn(entries, around);
  if (error?.retrying) return failed(error, "It waits for a limit to end, and will then go on.");
  if (
    /(?:^|· |\) )esc(?:ape)?(?! again| twice|(?: to)? (?:clear|close))(?: \w| ?…)|\bto interrupt/i.test(around.footer)
  )
    return working("The footer offers to interrupt.");
  if (/queued messages/.test(around.placeholder)) return working("A message is queued behind the running turn.");
  if (error) return failed(error, "The last turn ended in an error.");
  if (around.hintsHidden && isUnfinished(entry, entries.length))
    return working("The last message has no end-of-turn line, and the footer's hints are hidden.", { tentative: true });
  return { state: "idle", reasoning: "The input box is open, with no spinner or interrupt hint.", transcript };
}

function statusOf(entry: readonly Row[]): string {
  const head = prose(paragraphs(entry)[0] ?? []).split(" ⎿")[0] ?? "";
  return indentOf(entry[0] ?? BLANK_ROW) === 0 && STATUS_LINE.test(head) ? head.slice(2) : "";
}

function isUnfinished(entry: readonly Row[], entryCount: number): boolean {
  const text = prose(entry);
  if (/^\S \S+ for \d+[hms]|⎿ (?:Interrupted|User rejected)|Declined to answer|Claude Code v\d|^▝/.test(text))
    return false;
  // A message whose start is off screen has the indentation of prose, and a right-aligned notice has not.
  const startsOffScreen =
    entryCount === 1 && entry.every((row) => indentOf(row) > 0) && entry.some((row) => indentOf(row) < 8);
  // A message starts with a bullet, which is any glyph but a prompt's, a notice's or a spinner's.
  return (
    /^[^\w\s❯>!∷⚠✻✽✶✳✢·*\u2500-\u259f] /u.test(entry[0]?.text ?? "") ||
    startsOffScreen ||
    (/^❯ [^/]/.test(text) && /⎿ (?:Queued|\$)/.test(text))
  );
}
