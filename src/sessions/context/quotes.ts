import { type Message, messagesOf, type ShownMessage, showMessage } from "../model.js";
import type { Window } from "../reading/window.js";
import { human } from "./cues.js";
import { MAX_QUOTE_CHARS } from "./sentences.js";
import { type Filed, fileEarlier, fileMessage } from "./weigh-message.js";
import { HEADINGS, type Heading } from "./weights.js";

export const MAX_QUOTES_PER_HEADING = 15;
const MAX_EARLIER_RULES = 8;
/** An earlier request gives way to all that the human said in the window. */
const EARLIER_LIFT = -4;
/** In a very wide window, the assistant's older messages are not weighed. */
const MAX_WEIGHED = { replies: 400, prompts: 1000 };

export interface Quote extends Omit<ShownMessage, "role" | "subagent"> {
  speaker: ShownMessage["role"];
  /** Said before the window. */
  earlier?: boolean | undefined;
}

export interface Candidate {
  heading: Heading;
  quote: Quote;
  weight: number;
  /** Its place among the quotations from the same message. */
  order: number;
}

/** How much a text has to do with the task that is being handed over, from 0 to 1. */
export type Relevance = (text: string) => number;

/** The quotations that each heading could hold, weightiest first. */
export function gatherQuotes(window: Window, relevance: Relevance | undefined): Candidate[] {
  const messages = messagesOf(window.steps);
  const seen = new Set<string>();
  const quote = (message: Message, sentences: Filed[], lift: number, earlier?: boolean): Candidate[] =>
    HEADINGS.flatMap((heading) => {
      const fresh = sentences.filter(({ text, weights }) => {
        const key = weights[heading] ? `${heading} ${text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "")}` : "";
        return key !== "" && !seen.has(key) && seen.add(key);
      });
      return pack(fresh, heading).map(({ text, weight }, order) => {
        const { role: speaker, subagent: _, ...shown } = showMessage(message);
        const abandoned = message.mark === "rewound" || (speaker === "assistant" && message.mark === "interrupted");
        const standing = abandoned ? 0.3 : 1;
        return {
          heading,
          order,
          quote: { speaker, ...shown, text, earlier },
          weight: (weight + lift + 5 * (relevance?.(text) ?? 0)) * standing,
        };
      });
    });

  // Newest first, so that what was said twice is cited where it was last said.
  const current = [...messages.entries()].reverse().flatMap(([at, message]) => {
    const age = messages.length - at;
    if (age > (message.role === "assistant" ? MAX_WEIGHED.replies : MAX_WEIGHED.prompts)) return [];
    const next = messages[at + 1];
    const accepted = next?.role === "user" && human.agrees.test(next.text);
    return quote(message, fileMessage(message, accepted), at / messages.length);
  });

  const prompts = window.earlier.filter(
    ({ role, mark }) => role !== "assistant" && mark !== "rewound" && mark !== "withdrawn",
  );
  const distinct = [...new Map(prompts.map((message) => [message.text, message])).values()];
  const rules = distinct
    .slice(-MAX_WEIGHED.prompts)
    .reverse()
    .flatMap((message) => quote(message, fileEarlier(message), 0, true));
  const lifted = (message: Message, keep: (sentence: Filed) => boolean): Candidate[] =>
    quote(message, fileMessage(message, false).filter(keep), EARLIER_LIFT, true);
  // A window that opens in the middle of the work would otherwise not say what the work is for.
  const underWay =
    messages[0]?.role === "assistant" || messages[0]?.via === "answer" || human.assent.test(messages[0]?.text ?? "");
  const request = underWay
    ? prompts.findLast(({ text, via }) => via !== "answer" && !human.assent.test(text))
    : undefined;
  const origin = request
    ? lifted(request, ({ weights }) => (weights.goals ?? 0) >= 9).filter(({ heading }) => heading === "goals")
    : [];
  const related = prompts
    .slice(-MAX_WEIGHED.prompts)
    .filter(({ text }) => (relevance?.(text) ?? 0) >= 0.5)
    .slice(-3);
  const background = related.flatMap((message) =>
    lifted(message, ({ text }) => (relevance?.(text) ?? 0) >= 0.5).slice(0, 2),
  );
  return [...current, ...byWeight(rules).slice(0, MAX_EARLIER_RULES), ...origin.slice(0, 2), ...background]
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight);
}

function byWeight(candidates: Candidate[]): Candidate[] {
  return candidates.sort((a, b) => b.weight - a.weight);
}

/** Joins sentences of one message into quotations, with an ellipsis where something is left out. */
function pack(sentences: readonly Filed[], heading: Heading): { text: string; weight: number }[] {
  const packed: { text: string; weight: number; index: number }[] = [];
  for (const { text, index, weights } of sentences) {
    const weight = weights[heading] ?? 0;
    const last = packed.at(-1);
    const joint = last?.index !== index - 1 ? " … " : /[.!?:;,。！？]["'”’)]?$/.test(last.text) ? " " : "; ";
    // A weak sentence must not ride along with a strong one.
    if (
      last &&
      Math.abs(last.weight - weight) <= 3 &&
      last.text.length + joint.length + text.length <= MAX_QUOTE_CHARS
    ) {
      Object.assign(last, { text: last.text + joint + text, weight: Math.max(last.weight, weight), index });
    } else packed.push({ text, weight, index });
  }
  return packed;
}
