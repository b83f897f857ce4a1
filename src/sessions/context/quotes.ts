import { type Message, messagesOf, type ShownMessage, showMessage } from "../model.js";
import type { Window } from "../reading/window.js";
import { joinSentences, keyOf, MAX_QUOTE_CHARS } from "./sentences.js";
import { type WeighedSentence, weighMessage } from "./weigh-message.js";
import { HEADINGS, type Heading, TYPED } from "./weights.js";

/** In a very wide window, the older messages are not weighed. */
const MAX_WEIGHED = { replies: 400, prompts: 1000 };
/** Of the replies before the window, only the last are searched for how the project does things. */
const EARLIER_REPLIES = 60;
/** A longer message from before the window gives only its rules and choices. */
const SHORT_MESSAGE_CHARS = 600;

export interface Quote extends Omit<ShownMessage, "role" | "subagent" | "error"> {
  speaker: ShownMessage["role"];
  /** Said before the window. */
  earlier?: boolean | undefined;
  /** These words also stand under another heading, and are printed there. */
  repeated?: boolean | undefined;
  /** The line that a model found to overrule it. */
  overruled_by?: number | undefined;
}

export interface Candidate {
  heading: Heading;
  quote: Quote;
  weight: number;
  /** The sentences that it holds, with the other headings that each one fits. */
  sentences: WeighedSentence[];
}

/** How much a text has to do with the task that is being handed over, from 0 to 1. */
export type Relevance = (text: string) => number;

/** The quotations that the headings could hold, weightiest first. No sentence is in two of them. */
export function gatherQuotes(window: Window, relevance: Relevance): Candidate[] {
  const earlier = messagesOf(window.earlier).filter(({ mark }) => mark !== "rewound" && mark !== "withdrawn");
  const messages = [...earlier, ...messagesOf(window.steps)];
  const opening = openingRequest(messages);
  const request = requestUnderWay(messages, earlier.length);
  const seen = new Set<string>();
  const counts = { replies: 0, prompts: 0, earlierReplies: 0 };

  // Newest first, so that what was said twice is cited where it was last said.
  const candidates = [...messages.entries()].reverse().flatMap(([at, message]) => {
    const isEarlier = at < earlier.length;
    const kind = message.role === "assistant" ? "replies" : "prompts";
    if (message.role === "supervisor" || (++counts[kind] > MAX_WEIGHED[kind] && message !== opening)) return [];
    if (isEarlier && kind === "replies" && ++counts.earlierReplies > EARLIER_REPLIES) return [];
    const all = weighMessage(message, { before: messages[at - 1], after: messages[at + 1] });
    const framing = message === opening || message === request;
    const fresh = (isEarlier && !framing ? stillInForce(all, message) : all).filter((sentence) => {
      const key = headingOf(sentence) ? keyOf(sentence.text) : "";
      return key !== "" && !seen.has(key) && seen.add(key);
    });
    const abandoned = message.mark === "rewound" || (message.role === "assistant" && message.mark === "interrupted");
    return HEADINGS.flatMap((heading) =>
      pack(
        fresh.filter((sentence) => headingOf(sentence) === heading),
        heading,
      ).flatMap((packed, order) => {
        // Taken out of its message, a word such as "no" says nothing.
        if (/^[a-z]{1,3}[.!]?$/i.test(packed.text) && packed.text !== message.text) return [];
        const leads = framing && order === 0 && heading === "goals" && !abandoned;
        // An earlier request has most likely been met, while an earlier choice or rule still holds.
        const age = !isEarlier || framing ? 0 : heading === "goals" ? 8 : packed.weight >= TYPED ? 3 : 2;
        const weight = leads ? 2 * TYPED : packed.weight - age + at / messages.length + 5 * relevance(packed.text);
        const quote = quoteOf(message, packed.text, isEarlier);
        return { heading, quote, sentences: packed.sentences, weight: abandoned ? weight / 4 : weight };
      }),
    );
  });
  return candidates.sort((a, b) => b.weight - a.weight);
}

export function quoteOf(message: Message, text: string, earlier: boolean): Quote {
  const { role: speaker, subagent: _, ...shown } = showMessage(message);
  return { speaker, ...shown, text, earlier: earlier || undefined };
}

export function openingRequest(messages: readonly Message[]): Message | undefined {
  return messages.find((message) => isRequest(message) && message.mark !== "inherited");
}

/** A window that opens in the middle of the work would otherwise not say what the work is for. */
function requestUnderWay(messages: readonly Message[], windowStart: number): Message | undefined {
  const first = messages[windowStart];
  return first && isRequest(first) ? undefined : messages.slice(0, windowStart).findLast(isRequest);
}

function isRequest(message: Message): boolean {
  const { role, via, mark } = message;
  if ((role !== "user" && role !== "parent") || via === "answer" || mark === "rewound" || mark === "withdrawn")
    return false;
  return weighMessage(message, {}).some(({ weights }) => weights.goals);
}

/** From before the window: the human's short messages whole, the rules in the long ones, and stated patterns. */
function stillInForce(sentences: WeighedSentence[], { role }: Message): WeighedSentence[] {
  if (role === "assistant")
    return sentences.map((each) => ({ ...each, weights: { patterns: each.weights.patterns ?? 0 } }));
  const isShort = sentences.reduce((sum, { text }) => sum + text.length, 0) <= SHORT_MESSAGE_CHARS;
  return sentences.filter((each, at) => isShort || at === 0 || (headingOf(each) !== "goals" && topWeight(each) >= 8));
}

function topWeight({ weights }: WeighedSentence): number {
  return Math.max(0, ...Object.values(weights));
}

function headingOf(sentence: WeighedSentence): Heading | undefined {
  const top = topWeight(sentence);
  return top > 0 ? HEADINGS.find((heading) => sentence.weights[heading] === top) : undefined;
}

/** Joins sentences of one message into quotations, with an ellipsis where something is left out. */
export function pack(
  sentences: readonly WeighedSentence[],
  heading: Heading,
): { text: string; weight: number; sentences: WeighedSentence[] }[] {
  const packed: ReturnType<typeof pack> = [];
  for (const sentence of sentences) {
    const weight = sentence.weights[heading] ?? 0;
    const last = packed.at(-1);
    const text = joinSentences([...(last?.sentences ?? []), sentence]);
    // A weak sentence must not ride along with a strong one.
    if (last && Math.abs(last.weight - weight) <= 3.5 && text.length <= MAX_QUOTE_CHARS) {
      Object.assign(last, { text, weight: Math.max(last.weight, weight), sentences: [...last.sentences, sentence] });
    } else packed.push({ text: sentence.text, weight, sentences: [sentence] });
  }
  return packed;
}
