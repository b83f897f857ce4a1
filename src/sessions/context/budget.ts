import { clip, oneLine } from "../../text/format.js";
import type { ShownMessage } from "../model.js";
import { type ActiveFile, shortPath } from "./active-files.js";
import { assistant } from "./cues.js";
import { type Candidate, MAX_QUOTES_PER_HEADING } from "./quotes.js";
import { MAX_QUOTE_CHARS } from "./sentences.js";
import { TYPED } from "./weights.js";

/** What a line's source takes, as in `- L1234 14:05 assistant: `, with room for a mark on some. */
const SOURCE_CHARS = 28;
const FILES_SHARE = 0.12;
const MESSAGES_SHARE = 0.11;
const MIN_MESSAGE_CHARS = 180;
const ROOMY_MESSAGE_CHARS = 800;
const LAST_MESSAGES = 3;
const MAX_MESSAGES = 500;

export interface Material {
  /** Weightiest first. */
  quotes: Candidate[];
  files: ActiveFile[];
  messages: ShownMessage[];
}

/** Fits the material into `maxChars`: the human's words first, then the assistant's by weight, then more of the messages. */
export function fitBudget(material: Material, maxChars: number, cwd: string | undefined): Material {
  const capped = capHeadings(material.quotes);
  if (maxChars === Number.POSITIVE_INFINITY) return { ...material, quotes: capped };
  const fileCost = (file: ActiveFile): number => shortPath(file.path, cwd).length + `${file.line}`.length + 6;
  const files = takeWithin(material.files, maxChars * FILES_SHARE, fileCost);
  const room = maxChars - total(files, fileCost);
  const quoteCost = ({ quote }: Candidate): number => quote.text.length + sourceChars(quote) + (quote.earlier ? 20 : 0);
  const quotes = takeWithin(repeatsLast(capped), room - maxChars * MESSAGES_SHARE, quoteCost);
  return { quotes, files, messages: fitMessages(material.messages, quotes, room - total(quotes, quoteCost)) };
}

function capHeadings(quotes: readonly Candidate[]): Candidate[] {
  const counts = new Map<string, number>();
  return quotes.filter(({ heading }) => {
    counts.set(heading, (counts.get(heading) ?? 0) + 1);
    return (counts.get(heading) ?? 0) <= MAX_QUOTES_PER_HEADING;
  });
}

/** Words that another heading already shows can wait, unless they are a firm rule of the human's. */
function repeatsLast(quotes: readonly Candidate[]): Candidate[] {
  return quotes
    .map((candidate, at) => {
      const { heading, quote, weight } = candidate;
      const shown = quotes.slice(0, at).filter((other) => other.quote.line === quote.line);
      const repeats = quote.text.split(" … ").every((piece) => shown.some((other) => other.quote.text.includes(piece)));
      const firm = heading === "constraints" && weight >= TYPED + 2;
      return repeats && !firm ? { ...candidate, weight: weight / 4 } : candidate;
    })
    .sort((a, b) => b.weight - a.weight);
}

interface Ranked {
  message: ShownMessage;
  /** 0 for the newest. */
  age: number;
  rank: number;
}

const FILLER = 3;

/** The last messages, then the human's that are not quoted, then the assistant's; repeats and narration if room is left. */
function fitMessages(messages: readonly ShownMessage[], quotes: readonly Candidate[], room: number): ShownMessage[] {
  const rank = ({ role, line, text }: ShownMessage, age: number): number => {
    if (age < LAST_MESSAGES) return 0;
    if (role === "assistant") return text.length < MIN_MESSAGE_CHARS && assistant.narrates.test(text) ? FILLER : 2;
    const quoted = quotes.some(
      ({ quote }) => quote.line === line && quote.text.length > 0.8 * Math.min(text.length, MAX_QUOTE_CHARS),
    );
    return quoted ? FILLER : 1;
  };
  const ranked = messages
    .slice(-MAX_MESSAGES)
    .reverse()
    .map((message, age) => ({
      message: { ...message, text: oneLine(message.text.slice(0, room * 2)) },
      age,
      rank: rank(message, age),
    }))
    .sort((a, b) => a.rank - b.rank);
  const lengthAt = (chars: number, { age }: Ranked): number => Math.floor(age === 0 ? 3 * chars : chars);
  const costAt = (chars: number) => (each: Ranked) =>
    Math.min(each.message.text.length, lengthAt(chars, each)) + sourceChars(each.message);
  const roomy = takeWithin(ranked, room, costAt(ROOMY_MESSAGE_CHARS));
  const telling = ranked.filter((each) => each.rank < FILLER);
  const chosen = telling.every((each) => roomy.includes(each))
    ? roomy
    : takeWithin(telling, room, costAt(MIN_MESSAGE_CHARS));
  let chars = MIN_MESSAGE_CHARS;
  while (chars < room && total(chosen, costAt(chars * 1.1)) <= room) chars *= 1.1;
  return chosen
    .sort((a, b) => b.age - a.age)
    .map((each) => ({ ...each.message, text: clip(each.message.text, lengthAt(chars, each)) }));
}

function sourceChars({ mark, via }: Pick<ShownMessage, "mark" | "via">): number {
  return SOURCE_CHARS + (mark ? mark.length + 3 : 0) + (via ? via.length + 3 : 0);
}

function takeWithin<T>(items: readonly T[], room: number, cost: (item: T) => number): T[] {
  let left = room;
  return items.filter((item) => {
    const fits = cost(item) <= left;
    if (fits) left -= cost(item);
    return fits;
  });
}

function total<T>(items: readonly T[], cost: (item: T) => number): number {
  return items.reduce((sum, item) => sum + cost(item), 0);
}
