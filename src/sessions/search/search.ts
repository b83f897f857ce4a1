import type { Context } from "../../core/context.js";
import { clip, oneLine, plural } from "../../text/format.js";
import { isMessage, type LogStep, type Session, type ShownMessage, showMessage } from "../model.js";
import { isPrompt } from "../reading/settle.js";
import { touchesOf, WantedPath } from "./by-file.js";
import { searchable, searchedText } from "./conversation.js";
import { Corpus } from "./corpus.js";
import { fold, isSentence, parseQuery, tellingTerms } from "./query.js";
import { type Hit, Ranking } from "./ranking.js";

const EXCERPT_CHARS = 320;
const EXCERPT_LEAD_CHARS = 100;
/** A message that is longer than this holds all the words of a question by chance. */
const CHANCE_BYTES = 600;

export interface SearchRequest {
  query: string | undefined;
  /** Alone, it asks for the calls that touched this path. With a query, only sessions that did are searched. */
  file: string | undefined;
  sinceMs: number;
  limit: number;
}

export interface Match extends ShownMessage {
  session: string;
  agent: Session["agent"];
  cwd: string | undefined;
  path: string;
  /** It ended the turn of the question on this line, which is the match before it. */
  reply_to?: number | undefined;
}

export interface SearchResult {
  matches: Match[];
  total: number;
  /** Set when no message held all the words, and these were ranked instead. */
  any_of?: string[] | undefined;
  warnings: string[];
}

/** The messages that hold every word and phrase of the query, or else any of its telling words. The best come first. */
export async function searchSessionLogs(
  sessions: readonly Session[],
  request: SearchRequest,
  context: Context,
): Promise<SearchResult> {
  const { query, file, sinceMs, limit } = request;
  const terms = query === undefined ? [] : parseQuery(query);
  const corpus = new Corpus(sessions, context);
  const touches =
    file === undefined
      ? undefined
      : await touchesOf(new WantedPath(file), corpus, query ? Number.NEGATIVE_INFINITY : sinceMs);
  if (query === undefined) {
    const matches = (touches ?? []).slice(0, limit).map(({ session, step, text }) => matchOf(session, step, text));
    return { matches, total: touches?.length ?? 0, warnings: await corpus.close() };
  }
  const within = touches && new Set(touches.map(({ session }) => session));
  const silent = new Set<Session>();
  const rank = async (words: readonly string[], anyTerm: boolean) => {
    // A fork's inherited history is found in the session that it came from.
    const ranking = new Ranking(words, { sinceMs, inherited: sessions.length === 1, anyTerm });
    await corpus.scan((session, conversation) => {
      if (!conversation.hasMessages) silent.add(session);
      if (!within || within.has(session)) ranking.add(session, conversation);
    });
    return ranking.best(limit);
  };
  const exact = await rank(terms, false);
  const convincing = exact.hits.some(({ bytes }) => bytes <= CHANCE_BYTES || !isSentence(query));
  const telling = convincing ? [] : tellingTerms(query);
  const loose = telling.length > 0 ? await rank(telling, true) : undefined;
  const { hits, total } = loose?.total ? loose : exact;
  const matches = (await matchesOf(hits, loose?.total ? telling : terms, corpus)).slice(0, limit);
  const warnings = await corpus.close();
  if (total === 0 && silent.size > 0) {
    warnings.push(
      `${plural(silent.size, "log")} gave no messages: there is no conversation yet, or the format is unknown.`,
    );
  }
  return { matches, total, any_of: loose?.total ? telling : undefined, warnings };
}

async function matchesOf(hits: readonly Hit[], terms: readonly string[], corpus: Corpus): Promise<Match[]> {
  const items = new Map<Session, LogStep[]>();
  for (const { session } of hits)
    if (!items.has(session)) items.set(session, searchable(await corpus.stepsOf(session)));
  const shown = new Set<LogStep>();
  return hits.flatMap(({ session, index }) => {
    const steps = items.get(session) ?? [];
    const step = steps[index];
    if (!step || shown.has(step)) return [];
    shown.add(step);
    const match = matchOf(session, step, excerpt(searchedText(step), terms));
    const reply = isPrompt(step) && /[?？؟]/.test(step.text) ? replyAfter(steps.slice(index + 1)) : undefined;
    if (!reply || shown.has(reply)) return [match];
    shown.add(reply);
    return [match, { ...matchOf(session, reply, excerpt(reply.text, terms)), reply_to: step.line }];
  });
}

/** The last reply before the next turn begins. */
function replyAfter(steps: readonly LogStep[]): LogStep | undefined {
  const next = steps.findIndex((step) => isPrompt(step) && step.via !== "queued");
  return steps.slice(0, next < 0 ? undefined : next).findLast((step) => isMessage(step) && step.role === "assistant");
}

function matchOf({ id, agent, cwd, path }: Session, step: LogStep, text: string): Match {
  const line = (step.role === "tool" && step.status === "failed" && step.resultLine) || step.line;
  return { session: id, agent, cwd, path, ...showMessage(step), line, text, error: undefined };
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
