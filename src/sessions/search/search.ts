import type { Context } from "../../context.js";
import { clip, oneLine, plural } from "../../support/text.js";
import { type Message, type Session, type ShownMessage, showMessage } from "../model.js";
import { type Conversation, eachConversation } from "./conversations.js";
import { fold, parseQuery } from "./query.js";

const EXCERPT_CHARS = 320;
const EXCERPT_LEAD_CHARS = 100;
/** The usual constants of BM25. */
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;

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

interface Hit {
  session: Session;
  message: Message;
  bytes: number;
  /** For each term, its occurrences; one inside a longer word counts for less. */
  counts: number[];
}

/** The messages that hold every word and phrase of the query, best first. */
export async function searchConversations(
  sessions: readonly Session[],
  request: SearchRequest,
  context: Context,
): Promise<{ matches: Match[]; total: number; warnings: string[] }> {
  const terms = parseQuery(request.query);
  const needles = terms.map((term) => Buffer.from(term));
  const corpus = { messages: 0, bytes: 0, holding: terms.map(() => 0), silent: 0 };
  const hits: Hit[] = [];
  const seen = new Set<number>();
  const warnings = await eachConversation(sessions, context, (session, conversation) => {
    const { messages, folded, ends, identities } = conversation;
    corpus.messages += messages.length;
    corpus.bytes += folded.length;
    if (messages.length === 0) corpus.silent++;
    const found = needles.map((needle) => occurrences(conversation, needle));
    for (const [term, counts] of found.entries()) corpus.holding[term] = (corpus.holding[term] ?? 0) + counts.size;
    for (const index of found[0]?.keys() ?? []) {
      const [message, identity = 0] = [messages[index], identities[index]];
      if (!message || message.timeMs < request.sinceMs || !found.every((counts) => counts.has(index))) continue;
      if (seen.has(identity) || (message.mark === "inherited" && sessions.length > 1)) continue;
      seen.add(identity);
      const bytes = (ends[index] ?? 0) - (ends[index - 1] ?? 0);
      hits.push({ session, message, bytes, counts: found.map((counts) => counts.get(index) ?? 0) });
    }
  });
  const rarity = corpus.holding.map((count) => Math.log(1 + corpus.messages / (count + 0.5)));
  const best = bestOf(hits, request.limit, ({ message, bytes, counts }) => {
    const length = 1 - LENGTH_EFFECT + (LENGTH_EFFECT * bytes * corpus.messages) / corpus.bytes;
    const bm25 = counts.reduce(
      (sum, count, term) => sum + ((rarity[term] ?? 0) * count) / (count + SATURATION * length),
      0,
    );
    return bm25 * (message.role === "user" ? 1.25 : 1) * (message.mark === "rewound" ? 0.5 : 1);
  });
  if (hits.length === 0 && corpus.silent > 0) {
    warnings.push(
      `${plural(corpus.silent, "log")} gave no messages: there is no conversation yet, or the format is unknown.`,
    );
  }
  const matches = best.map(({ session, message }) => ({
    session: session.id,
    agent: session.agent,
    cwd: session.cwd,
    path: session.path,
    ...showMessage(message),
    text: excerpt(message.text, terms),
  }));
  return { matches, total: hits.length, warnings };
}

/** The best hits, the newer first among equals. A common word has very many, so only those that can win are sorted. */
function bestOf(hits: readonly Hit[], limit: number, score: (hit: Hit) => number): Hit[] {
  const scores = Float64Array.from(hits.map(score));
  const least = scores.toSorted().at(-limit) ?? 0;
  const contenders: { hit: Hit; score: number }[] = [];
  hits.forEach((hit, at) => {
    if ((scores[at] ?? 0) >= least) contenders.push({ hit, score: scores[at] ?? 0 });
  });
  contenders.sort((a, b) => b.score - a.score || b.hit.message.timeMs - a.hit.message.timeMs);
  return contenders.slice(0, limit).map(({ hit }) => hit);
}

/** By the index of each message that holds the term. */
function occurrences({ folded, ends }: Conversation, needle: Buffer): Map<number, number> {
  const counts = new Map<number, number>();
  let index = 0;
  for (let at = folded.indexOf(needle); at >= 0; at = folded.indexOf(needle, at + needle.length)) {
    while ((ends[index] ?? Number.POSITIVE_INFINITY) <= at) index++;
    const weight = isLetter(folded[at - 1]) ? 0.1 : isLetter(folded[at + needle.length]) ? 0.6 : 1;
    counts.set(index, (counts.get(index) ?? 0) + weight);
  }
  return counts;
}

function isLetter(code = 0): boolean {
  return code >= 97 && code <= 122;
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
