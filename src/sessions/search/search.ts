import type { Context } from "../../core/context.js";
import { clip, oneLine, plural } from "../../text/format.js";
import { type Session, type ShownMessage, showMessage } from "../model.js";
import { fold, parseQuery } from "./query.js";
import { Ranking } from "./ranking.js";
import { eachConversation } from "./refresh.js";

const EXCERPT_CHARS = 320;
const EXCERPT_LEAD_CHARS = 100;

export interface SearchRequest {
  query: string;
  sinceMs: number;
  limit: number;
}

export interface Match extends ShownMessage {
  session: string;
  agent: Session["agent"];
  cwd: string | undefined;
  path: string;
}

/** The messages that hold every word and phrase of the query, best first. */
export async function searchConversations(
  sessions: readonly Session[],
  request: SearchRequest,
  context: Context,
): Promise<{ matches: Match[]; total: number; warnings: string[] }> {
  const terms = parseQuery(request.query);
  // A fork's inherited history is found in the session that it came from.
  const ranking = new Ranking(terms, { sinceMs: request.sinceMs, inherited: sessions.length === 1 });
  let silent = 0;
  const warnings = await eachConversation(sessions, context, (session, conversation) => {
    if (conversation.messages.length === 0) silent++;
    ranking.add(session, conversation);
  });
  const { hits, total } = ranking.best(request.limit);
  if (total === 0 && silent > 0) {
    warnings.push(`${plural(silent, "log")} gave no messages: there is no conversation yet, or the format is unknown.`);
  }
  const matches = hits.map(({ session, message }) => ({
    session: session.id,
    agent: session.agent,
    cwd: session.cwd,
    path: session.path,
    ...showMessage(message),
    text: excerpt(message.text, terms),
  }));
  return { matches, total, warnings };
}

/** The part of a message where most of the terms stand together. */
function excerpt(text: string, terms: readonly string[]): string {
  const line = oneLine(text);
  if (line.length <= EXCERPT_CHARS) return line;
  // Folding can change a text's length; then the folded text is shown, so that the positions hold.
  const folded = fold(line);
  const starts = terms.map((term) => Math.max(0, folded.indexOf(term) - EXCERPT_LEAD_CHARS));
  const held = (start: number): number =>
    terms.filter((term) => folded.slice(start, start + EXCERPT_CHARS).includes(term)).length;
  const [start = 0] = starts.sort((a, b) => held(b) - held(a));
  const rest = (Math.abs(folded.length - line.length) < EXCERPT_LEAD_CHARS / 2 ? line : folded).slice(start);
  return clip(start === 0 ? rest : `…${rest.replace(/^(?:\S{0,20} |[\udc00-\udfff])/, "")}`, EXCERPT_CHARS);
}
