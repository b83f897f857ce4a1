import path from "node:path";
import type { LoggedCall } from "../../agents/kit/logged-turn.js";
import type { Context } from "../../core/context.js";
import type { Session } from "../model.js";
import { readTail } from "../turns/tail.js";
import type { TurnTracker } from "../turns/tracker.js";

const MAX_COMPARED = 24;
const COMPARED_CHARS = 60;
/** A reply such as "Done." could be any session's, so then the prompt before it must be on screen as well. */
const TELLING_CHARS = 30;
/** Few sessions of one folder are in the middle of a turn, so less tells them apart. */
const RUNNING_CHARS = 10;

/** Of the newest of these sessions, those whose last turn is on the screen. */
export async function shownOnScreen(
  sessions: readonly Session[],
  screen: string,
  context: Context,
): Promise<Session[]> {
  const shown = lettersOf(screen);
  const found: { session: Session; signs: string[] }[] = [];
  for (const session of sessions.slice(0, MAX_COMPARED)) {
    const turn = await readTail(session, context);
    const signs = turn ? signsOf(turn, session, shown) : [];
    if (signs.length > 0) found.push({ session, signs });
  }
  // Two sessions may wait on the same command. The one that also has its prompt on screen explains more.
  const outdone = (signs: string[]): boolean =>
    found.some((other) => other.signs.length > signs.length && signs.every((sign) => other.signs.includes(sign)));
  return found.filter(({ signs }) => !outdone(signs)).map(({ session }) => session);
}

/** The words of the last turn that are on screen; none if they are too few to tell. */
function signsOf(turn: TurnTracker, { processStartedMs = 0 }: Session, shown: string): string[] {
  const [prompt, reply] = [endingOf(turn.prompt), endingOf(turn.reply)];
  const calls = [...turn.pendingSince(processStartedMs), ...(turn.lastCall ? [turn.lastCall] : [])].flatMap(wordsOf);
  const signs = [...new Set([prompt, reply, ...calls])].filter((sign) => sign !== "" && shown.includes(sign));
  const replied = signs.includes(reply) && (reply.length >= TELLING_CHARS || signs.includes(prompt));
  const own = turn.lastMs >= processStartedMs && (turn.running || reply === "");
  return replied || (own && signs.join("").length >= RUNNING_CHARS) ? signs : [];
}

/** A dialog shows the start or the end of what does not fit. */
function wordsOf({ subject = "", body = "", files = [] }: LoggedCall): string[] {
  const lines = body
    .split("\n")
    .map(lettersOf)
    .filter((line) => line.length >= RUNNING_CHARS);
  const pieces = [subject, ...files.map((file) => path.basename(file.path)), lines[0] ?? "", lines.at(-1) ?? ""];
  return pieces.flatMap((piece) => [lettersOf(piece.slice(0, 200)).slice(0, TELLING_CHARS), endingOf(piece)]);
}

function endingOf(text: string): string {
  return lettersOf(text.slice(-10 * COMPARED_CHARS)).slice(-COMPARED_CHARS);
}

/** What is left of a text however it was wrapped, boxed and rendered from Markdown. */
function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, "");
}
