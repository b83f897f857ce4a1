import { ANSWER_ARROW } from "../../agents/kit/human-text.js";
import { clip } from "../../text/format.js";
import type { Message } from "../model.js";
import { assistant, human } from "./cues.js";
import { openQuestion, SHORT_REPLY_CHARS, withWhatItAnswers } from "./replies.js";
import { MAX_QUOTE_CHARS, type Sentence, sentencesOf } from "./sentences.js";
import { HEADINGS, SHORT_CHARS, TYPED, type Weights, weighAssistant, weighPasted, weighTyped } from "./weights.js";

export interface WeighedSentence extends Sentence {
  weights: Weights;
  /** The words as they were typed, where `text` also has what they answer. */
  typed?: string | undefined;
}

type Neighbours = { before?: Message | undefined; after?: Message | undefined };

/** The next hand-off of a session weighs mostly the same messages between the same neighbours. */
const lastWeighed = new WeakMap<readonly Sentence[], { inputs: unknown[]; weighed: WeighedSentence[] }>();

/** Past this much prose, a prompt is taken to hold a pasted plan or report. */
const TYPED_CHARS = 1500;
const LEAD_CHARS = 500;

/** Tells for each sentence of a message how well it fits each heading. The neighbours are the messages around it. */
export function weighMessage(message: Message, neighbours: Neighbours): WeighedSentence[] {
  const { before, after } = neighbours;
  const inputs = [message.role, message.via, before?.role, before?.text, after?.role, after?.text];
  const sentences = sentencesOf(message.text);
  const last = lastWeighed.get(sentences);
  if (last?.inputs.every((input, at) => input === inputs[at])) return last.weighed;
  const weighed = weigh(message, neighbours);
  lastWeighed.set(sentences, { inputs, weighed });
  return weighed;
}

function weigh(message: Message, neighbours: Neighbours): WeighedSentence[] {
  const { before, after } = neighbours;
  if (message.via === "answer") return weighAnswers(message.text);
  const sentences = sentencesOf(message.text);
  if (message.role !== "assistant")
    return weighPrompt(sentences, message, before?.role === "assistant" ? before.text : "");
  // What ends a turn is a report, and what the human then agrees to is a choice.
  const reports = after?.role !== "assistant";
  const accepted = after?.role === "user" && human.agrees.test(after.text);
  const bonus = message.via === "plan" ? 2 : accepted ? 1.5 : reports ? 1 : 0;
  const prose = sentences.filter(({ form }) => form !== "output");
  return withNeighbours(prose.map((sentence) => ({ ...sentence, weights: weighAssistant(sentence, bonus) })));
}

/** A lead-in needs the list under it, and "so I will use it instead" needs the sentence before it. */
function withNeighbours(sentences: WeighedSentence[]): WeighedSentence[] {
  for (const { at, heading, weight } of sentences.flatMap(({ weights }, at) =>
    HEADINGS.map((heading) => ({ at, heading, weight: weights[heading] ?? 0 })),
  )) {
    const own = sentences[at];
    if (!own || weight === 0) continue;
    const adjacent = (offset: number): WeighedSentence | undefined =>
      sentences[at + offset]?.index === own.index + offset ? sentences[at + offset] : undefined;
    const raise = ({ weights }: WeighedSentence): void => {
      weights[heading] = Math.max(weights[heading] ?? 0, weight);
    };
    const before = adjacent(-1);
    if (before?.form === "prose" && before.text.length > SHORT_CHARS && assistant.refersBack.test(own.text))
      raise(before);
    if (!own.text.endsWith(":")) continue;
    const items = [1, 2, 3, 4].map(adjacent);
    const list = items.filter(
      (item, offset): item is WeighedSentence =>
        items.slice(0, offset + 1).every((each) => each?.form === "bullet") && Boolean(item),
    );
    list.forEach(raise);
    if (list.length === 0 && own.text.length < SHORT_CHARS) own.weights[heading] = 0;
  }
  return sentences;
}

/** Each line is a question with its answer, and stays in one piece. */
function weighAnswers(text: string): WeighedSentence[] {
  return text.split("\n").map((line, index) => {
    const at = line.lastIndexOf(ANSWER_ARROW);
    const answer = line.slice(Math.max(0, at));
    const pair = clip(line.slice(0, Math.max(0, at)), Math.max(100, MAX_QUOTE_CHARS - answer.length)) + answer;
    const weights = { decisions: TYPED + 2, constraints: human.standing.test(answer) ? TYPED : 0 };
    return { text: clip(pair, MAX_QUOTE_CHARS), index, form: "prose", section: "", afterPaste: false, weights };
  });
}

/** `reply` is what the assistant said just before. */
function weighPrompt(all: readonly Sentence[], message: Message, reply: string): WeighedSentence[] {
  const sentences = all.filter(({ form }) => form !== "output");
  const hasHeadings = sentences.some(({ form }) => form === "heading");
  const isDocument =
    sentences.reduce((sum, { text }) => sum + text.length, 0) > TYPED_CHARS || /^#{1,3} /m.test(message.text);
  const mayAnswer = !isDocument && message.via !== "command";
  const answering = message.via === "rejection" || (mayAnswer && openQuestion(reply) !== undefined);
  let chars = 0;
  let underHeading = false;
  const weightsOf = (sentence: Sentence, at: number): Weights => {
    const { text, afterPaste, form } = sentence;
    const isTitle = form === "heading" && !underHeading;
    underHeading ||= form === "heading";
    const leads = !isDocument || (chars < (hasHeadings ? LEAD_CHARS : TYPED_CHARS) && !underHeading) || isTitle;
    const speaks = human.speaks.test(text) || /[?？]$/.test(text);
    // A last line after a blank one, or after the paste's end, is where people go on speaking.
    const closes = !underHeading && sentence === all.at(-1) && (speaks || isSetApart(text, message.text));
    chars += text.length;
    if (human.assent.test(text)) return {};
    if ((leads && !afterPaste) || closes) return weighTyped(text, answering);
    if (!afterPaste || hasHeadings) return weighPasted(sentence);
    // Among pasted output, only what reads like a person speaking.
    return speaks ? weighTyped(text, false, at >= sentences.length - 3 ? TYPED : 9) : {};
  };
  const weighed = sentences.map((sentence, at) => ({ ...sentence, weights: weightsOf(sentence, at) }));
  const [first = { text: message.text, index: 0, form: "prose", section: "", afterPaste: false, weights: {} }] =
    weighed;
  const paired = mayAnswer && first.index === 0 && withWhatItAnswers(first.text, message.text, reply);
  if (!paired || paired.length > MAX_QUOTE_CHARS) return weighed;
  return [
    {
      ...first,
      text: paired,
      typed: first.text,
      weights: { ...(first.text.length > SHORT_REPLY_CHARS && first.weights), decisions: TYPED + 2 },
    },
    ...weighed.slice(1),
  ];
}

function isSetApart(sentence: string, message: string): boolean {
  const paragraph = message.slice(message.lastIndexOf("\n\n") + 2);
  return (
    message.includes("\n\n") &&
    !paragraph.includes("\n") &&
    /^\p{L}/u.test(paragraph) &&
    /\p{L} \p{L}|[^\0-\x7f]/u.test(sentence)
  );
}
