import type { Context } from "../../core/context.js";
import { latestSteps } from "../last-reply.js";
import { messagesOf, type Session } from "../model.js";

const MAX_COMPARED = 12;
const ENDING_CHARS = 60;
/** A reply such as "Done." could be any session's, so then the prompt before it must be on screen as well. */
const TELLING_CHARS = 30;

/** Of the newest of these sessions, those whose last reply ends on an idle agent's screen. */
export async function shownOnScreen(
  sessions: readonly Session[],
  screen: string,
  context: Context,
): Promise<Session[]> {
  const shown = lettersOf(screen);
  const found: Session[] = [];
  for (const session of sessions.slice(0, MAX_COMPARED)) {
    const messages = messagesOf(await latestSteps(session, context));
    const last = messages.at(-1);
    const reply = last?.role === "assistant" ? endingOf(last.text) : "";
    const prompt = endingOf(messages.findLast(({ role }) => role === "user")?.text ?? "");
    const evidence = reply.length >= TELLING_CHARS ? [reply] : [prompt, reply];
    if (evidence.every((ending) => ending !== "" && shown.includes(ending))) found.push(session);
  }
  return found;
}

function endingOf(text: string): string {
  return lettersOf(text.slice(-10 * ENDING_CHARS)).slice(-ENDING_CHARS);
}

/** What is left of a text however it was wrapped, boxed and rendered from Markdown. */
function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\p{N}]/gu, "");
}
