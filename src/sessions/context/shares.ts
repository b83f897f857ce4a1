// How the room of a hand-off is shared. All that could be shown is put in one order, and a result is as much of its start as fits.
import { takeFitting } from "../../core/budget.js";
import type { LogMessage } from "../model.js";
import type { ActiveFile } from "./active-files.js";
import { partsOf } from "./prompt-parts.js";
import { HEADINGS, type Heading, type Quote, type QuoteIndex } from "./quotes.js";

const MAX_MESSAGES = 400;
/** What lies beyond this many times the room cannot fit, and is not tried. */
const SURPLUS = 1.5;
const LABEL_CHARS = 10;
const FIRST_FILES = 20;
/** A message is first shown at this length, and grows by this factor. */
const FIRST_CHARS = 160;
const GROWTH = 1.3;
/** How much room a message gets beside another of the same age. */
const WEIGHTS = { human: 3, pastedOutput: 1, lastReply: 4, turnEnd: 1.5, summary: 1.5, otherReply: 0.25 };
/** A message that is this many turns old gets half the room. */
const HALF_ROOM_TURNS = 6;
const BEFORE_WINDOW = { human: 0.7, reply: 0.4 };
/** A shorter reply in the middle of a turn only tells what the agent is about to do. */
const NARRATION_BYTES = 100;
/** Where the parts that are no messages stand in the order. A message's rank is its length over its weight. */
const RANKS = { goals: 0, briefState: 1, index: 2, human: 3, firstFiles: 60, state: 61, patterns: 150, files: 900 };

export interface HandoffMaterial {
  index: QuoteIndex;
  files: ActiveFile[];
  /** The conversation before the window, and in it. */
  earlier: LogMessage[];
  messages: LogMessage[];
  summary: LogMessage | undefined;
}

export type Share = { rank: number } & (
  | { kind: "quote"; heading: Heading; quote: Quote }
  | { kind: "file"; file: ActiveFile }
  /** A later share of the same message shows more of it. */
  | { kind: "message"; message: LogMessage; chars: number }
  | { kind: "state"; detailed: boolean }
);

/** How much a text has to do with the task that is being handed over, from 0 to 1. */
export type Relevance = (text: string) => number;

export function sharesInOrder(material: HandoffMaterial, room: number, relevance: Relevance): Share[] {
  const { index, files, summary } = material;
  const quotes = HEADINGS.flatMap((heading) =>
    index[heading].toReversed().map((quote, age): Share => {
      const rank = heading === "goals" || heading === "patterns" ? RANKS[heading] : RANKS.index + 25 * age;
      return { kind: "quote", heading, quote, rank };
    }),
  );
  const shares: Share[] = [
    ...quotes,
    { kind: "state", detailed: false, rank: RANKS.briefState },
    { kind: "state", detailed: true, rank: RANKS.state },
    ...files.map(
      (file, at): Share => ({ kind: "file", file, rank: at < FIRST_FILES ? RANKS.firstFiles : RANKS.files }),
    ),
    ...(summary ? growing(summary, WEIGHTS.summary, room) : []),
    ...messageShares(material, room, relevance),
  ];
  shares.sort((a, b) => a.rank - b.rank);
  return takeFitting(shares, SURPLUS * room, sizeCounter());
}

/** Gives about how many characters each share adds to those before it. */
function sizeCounter(): (share: Share) => number {
  const shown = new Map<LogMessage, number>();
  return (share) => {
    if (share.kind !== "message") return LABEL_CHARS;
    const before = shown.get(share.message) ?? -LABEL_CHARS;
    const chars = Math.min(share.chars, share.message.text.length);
    shown.set(share.message, chars);
    return chars - before;
  };
}

/** Before the window, only the reply that ended each turn belongs to the conversation. */
export function withoutOtherReplies(messages: readonly LogMessage[]): LogMessage[] {
  return messages.filter(({ role }, at) => role !== "assistant" || messages[at + 1]?.role !== "assistant");
}

function messageShares({ earlier, messages }: HandoffMaterial, room: number, relevance: Relevance): Share[] {
  const newestFirst = [...earlier, ...messages].reverse();
  const lastReply = newestFirst.find(({ role }) => role === "assistant");
  const seen = new Set<string>();
  const counts = { turns: 0, replies: 0 };
  return newestFirst.flatMap((message, at) => {
    const { role, text, mark } = message;
    const isReply = role === "assistant";
    const age = isReply ? counts.turns : counts.turns++;
    if ((isReply ? counts.replies++ : age) >= MAX_MESSAGES) return [];
    // What was said twice is shown where it was last said.
    if (text.length > FIRST_CHARS && seen.has(text)) return [];
    seen.add(text);
    const endsTurn = newestFirst[at - 1]?.role !== "assistant" || message.via === "plan";
    const base = message === lastReply ? WEIGHTS.lastReply : baseWeight(message, endsTurn);
    const place = at < messages.length ? 1 : BEFORE_WINDOW[isReply ? "reply" : "human"];
    const standing = mark === "rewound" || mark === "withdrawn" ? 0.2 : 1;
    const weight = (base * place * standing * (1 + 2 * relevance(text))) / (1 + age / HALF_ROOM_TURNS);
    const [first, ...more] = growing(message, weight, room);
    // Each message of the human's is shown before the replies are.
    const rank = role === "user" || role === "parent" ? (RANKS.human + age) / standing : Number.POSITIVE_INFINITY;
    return first ? [{ ...first, rank: Math.min(first.rank, rank) }, ...more] : [];
  });
}

function baseWeight({ role, text }: LogMessage, endsTurn: boolean): number {
  if (role !== "assistant") {
    const isMostlyOutput = text.length > FIRST_CHARS && partsOf(text).output.join("").length > 0.7 * text.length;
    return isMostlyOutput || role === "supervisor" ? WEIGHTS.pastedOutput : WEIGHTS.human;
  }
  if (endsTurn) return WEIGHTS.turnEnd;
  return Buffer.byteLength(text) < NARRATION_BYTES ? WEIGHTS.otherReply / 4 : WEIGHTS.otherReply;
}

function growing(message: LogMessage, weight: number, room: number): Share[] {
  const shares: Share[] = [];
  for (let chars = FIRST_CHARS; chars < room; chars = Math.round(chars * GROWTH)) {
    shares.push({ kind: "message", message, chars, rank: chars / weight });
    if (chars >= message.text.length) break;
  }
  return shares;
}
