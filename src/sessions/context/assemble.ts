import { type Message, type ShownMessage, showMessage } from "../model.js";
import { briefState, type WorkState } from "../state/state.js";
import type { ActiveFile } from "./active-files.js";
import { excerptOf } from "./excerpt.js";
import { type Candidate, pack, type Quote } from "./quotes.js";
import { MAX_QUOTES_PER_HEADING, type Material, type Piece } from "./selection.js";
import { keyOf, sentencesOf } from "./sentences.js";
import { HEADINGS, type Heading } from "./weights.js";

export interface Digest extends Record<Heading, Quote[]> {
  state: WorkState;
  /** What the agent wrote for itself at the latest compaction. */
  summary: ShownMessage | undefined;
  /** The human's words that found their heading full. */
  other_words: Quote[];
  /** What a supervisor typed into the agent's pane. */
  relayed: ShownMessage[];
  files: ActiveFile[];
  messages: ShownMessage[];
  /** How many of each did not fit. */
  omitted: Record<Heading | "files" | "messages", number>;
}

/** The digest that these pieces make. No sentence stands in it twice, but for quotations that are marked `repeated`. */
export function assemble(pieces: readonly Piece[], material: Material, state: WorkState): Digest {
  const ofKind = (kind: "quote" | "overflow"): Candidate[] =>
    pieces.flatMap((piece) => (piece.kind === kind ? [piece.candidate] : [])).sort(inLogOrder);
  const [quotes, overflow] = [ofKind("quote"), ofKind("overflow")];
  const printed = new Set([...quotes, ...overflow].flatMap(keysOf));
  const allowed = new Map(pieces.flatMap((piece) => (piece.kind === "message" ? [[piece.message, piece.chars]] : [])));
  const quotedLines = new Set([...quotes, ...overflow].map(({ quote }) => quote.line));
  // Newest first, so that what was said twice is shown where it was last said.
  const excerpts = (messages: readonly Message[]): ShownMessage[] =>
    messages
      .toReversed()
      .flatMap((message) => {
        const text = allowed.has(message) ? excerptOf(message, allowed.get(message) ?? 0, printed) : "";
        return text ? [{ ...showMessage(message), text }] : [];
      })
      .reverse();
  const relayed = excerpts(material.relayed);
  const own = material.messages.filter(({ role }) => role !== "supervisor");
  const messages = excerpts(own);
  const files = pieces.flatMap((piece) => (piece.kind === "file" ? [piece.file] : []));
  const detail = pieces.findLast((piece) => piece.kind === "state");
  const count = (heading: Heading, candidates: readonly Candidate[]): number =>
    candidates.filter((each) => each.heading === heading).length;
  return {
    state: detail?.detailed ? state : detail ? briefState(state) : {},
    ...perHeading((heading) => listUnder(heading, quotes, overflow)),
    other_words: overflow.map(({ quote }) => quote),
    relayed,
    summary: excerpts(material.summary ? [material.summary] : [])[0],
    files,
    messages,
    omitted: {
      ...perHeading((heading) => count(heading, material.quotes) - count(heading, [...quotes, ...overflow])),
      files: material.files.length - files.length,
      messages: own.filter((message) => !allowed.has(message) && !quotedLines.has(message.line)).length,
    },
  };
}

/** Its own quotations, and as far as there is room, the sentences of other headings that fit it too. */
function listUnder(heading: Heading, quotes: readonly Candidate[], overflow: readonly Candidate[]): Quote[] {
  const own = quotes.filter((candidate) => candidate.heading === heading);
  const repeats = [...quotes.filter((candidate) => candidate.heading !== heading), ...overflow]
    .sort((a, b) => b.weight - a.weight)
    .flatMap((candidate) =>
      pack(
        candidate.sentences.filter(({ weights }) => weights[heading]),
        heading,
      ).map(({ text, sentences }) => ({
        ...candidate,
        sentences,
        quote: { ...candidate.quote, text, repeated: true },
      })),
    );
  return [...own, ...repeats]
    .slice(0, MAX_QUOTES_PER_HEADING)
    .sort(inLogOrder)
    .map(({ quote }) => quote);
}

/** An answer stays in one piece with its question, and is several sentences when it is read as a message. */
function keysOf({ quote, sentences }: Candidate): string[] {
  const whole = sentences.map(({ text, typed }) => typed ?? text);
  return (quote.via === "answer" ? whole.flatMap((text) => sentencesOf(text).map((each) => each.text)) : whole).map(
    keyOf,
  );
}

function inLogOrder(a: Candidate, b: Candidate): number {
  const place = ({ sentences }: Candidate): number => sentences[0]?.index ?? 0;
  return a.quote.time.localeCompare(b.quote.time) || a.quote.line - b.quote.line || place(a) - place(b);
}

function perHeading<T>(value: (heading: Heading) => T): Record<Heading, T> {
  const [goals, decisions, constraints, patterns] = HEADINGS;
  return {
    goals: value(goals),
    decisions: value(decisions),
    constraints: value(constraints),
    patterns: value(patterns),
  };
}
