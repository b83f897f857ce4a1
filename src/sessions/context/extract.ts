import type { Context } from "../../core/context.js";
import { messagesOf, type Session, type ShownMessage, showMessage } from "../model.js";
import { withLog } from "../reading/reader.js";
import { readWindow, type WindowRequest } from "../reading/window.js";
import { fold } from "../search/query.js";
import { isoTime } from "../time.js";
import { type ActiveFile, activeFiles } from "./active-files.js";
import { fitBudget } from "./budget.js";
import { gatherQuotes, type Quote, type Relevance } from "./quotes.js";
import type { Heading } from "./weights.js";

export interface ContextRequest extends WindowRequest {
  /** What is being handed over. Quotations that share its words weigh more. */
  task?: string | undefined;
  /** The room for quotations, files and messages. */
  maxChars: number;
}

export interface SessionContext extends Record<Heading, Quote[]> {
  window: {
    from: string;
    until: string;
    messages: number;
    /** It reaches further back than was asked, to hold enough messages. */
    widened: boolean;
    /** Set when the search for earlier constraints stopped here, short of the start of the log. */
    looked_back_to_line?: number | undefined;
  };
  files: ActiveFile[];
  messages: ShownMessage[];
  /** How many of each did not fit. */
  omitted: Record<Heading | "files" | "messages", number>;
  warnings: string[];
}

/** The goals, decisions, constraints, patterns, files and messages of a window of time, each with its source. */
export async function extractContext(
  session: Session,
  request: ContextRequest,
  context: Context,
): Promise<SessionContext> {
  const window = await withLog(session, context, (log) => readWindow(log, request));
  const relevance = request.task ? relevanceTo(request.task) : undefined;
  const all = {
    quotes: gatherQuotes(window, relevance),
    files: activeFiles(window.steps, session.cwd),
    messages: messagesOf(window.steps).map(showMessage),
  };
  if (relevance) all.files.sort((a, b) => relevance(b.path) - relevance(a.path));
  const kept = fitBudget(all, request.maxChars, session.cwd);
  const under = (heading: Heading, { quotes } = kept): Quote[] =>
    quotes
      .filter((candidate) => candidate.heading === heading)
      .sort((a, b) => a.quote.time.localeCompare(b.quote.time) || a.quote.line - b.quote.line || a.order - b.order)
      .map(({ quote }) => quote);
  const perHeading = <T>(value: (heading: Heading) => T): Record<Heading, T> => ({
    goals: value("goals"),
    decisions: value("decisions"),
    constraints: value("constraints"),
    patterns: value("patterns"),
  });
  return {
    window: {
      from: isoTime(window.fromMs),
      until: isoTime(request.untilMs),
      messages: all.messages.length,
      widened: window.widened,
      looked_back_to_line: window.lookedBackToLine,
    },
    ...perHeading((heading) => under(heading)),
    files: kept.files,
    messages: kept.messages,
    omitted: {
      ...perHeading((heading) => under(heading, all).length - under(heading).length),
      files: all.files.length - kept.files.length,
      messages: all.messages.length - kept.messages.length,
    },
    warnings: window.warnings,
  };
}

const COMMON_WORDS = new Set(
  "the and for that this with from into then them they are was were has have not but you your all any can should make use add new its our out also when what which".split(
    " ",
  ),
);
const STEM_CHARS = 6;

function relevanceTo(task: string): Relevance {
  const words =
    fold(task).match(
      /[\p{sc=Han}\p{sc=Katakana}\p{sc=Hangul}]{2}|[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d_]{3,}/gu,
    ) ?? [];
  const telling = words.filter((word) => !COMMON_WORDS.has(word));
  const stems = [...new Set(telling.map((word) => word.replace(/(?<=...)s$/, "").slice(0, STEM_CHARS)))].slice(0, 60);
  return (text) => {
    const folded = fold(text);
    return Math.min(1, stems.filter((stem) => folded.includes(stem)).length / Math.min(4, stems.length || 1));
  };
}
