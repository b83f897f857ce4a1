import { ANSWER_ARROW } from "../../agents/kit/human-text.js";
import type { Message } from "../model.js";
import { assistant, human } from "./cues.js";
import { type Sentence, sentencesOf } from "./sentences.js";
import { HEADINGS, SHORT_CHARS, TYPED, type Weights, weighAssistant, weighPasted, weighTyped } from "./weights.js";

export interface Filed extends Sentence {
  weights: Weights;
}

const STANDING = 16;
/** Past this much prose, a prompt is taken to hold a pasted plan or report. */
const TYPED_CHARS = 1500;
const LEAD_CHARS = 500;
const SMALL_PASTE_CHARS = 800;

/** `accepted` says that the human answered this message of the assistant with a yes. */
export function fileMessage(message: Message, accepted: boolean): Filed[] {
  if (message.via === "answer") return fileAnswers(message.text);
  const sentences = sentencesOf(message.text);
  if (message.role !== "assistant") return filePrompt(sentences, message);
  const bonus = message.via === "plan" ? 2 : accepted ? 1.5 : 0;
  return withNeighbours(sentences.map((sentence) => ({ ...sentence, weights: weighAssistant(sentence, bonus) })));
}

/** A lead-in needs the list under it, and "so I will use it instead" needs the sentence before it. */
function withNeighbours(sentences: Filed[]): Filed[] {
  for (const { at, heading, weight } of sentences.flatMap(({ weights }, at) =>
    HEADINGS.map((heading) => ({ at, heading, weight: weights[heading] ?? 0 })),
  )) {
    const own = sentences[at];
    if (!own || weight === 0) continue;
    const adjacent = (offset: number): Filed | undefined =>
      sentences[at + offset]?.index === own.index + offset ? sentences[at + offset] : undefined;
    const raise = ({ weights }: Filed): void => {
      weights[heading] = Math.max(weights[heading] ?? 0, weight);
    };
    const before = adjacent(-1);
    if (before?.form === "prose" && before.text.length > SHORT_CHARS && assistant.refersBack.test(own.text))
      raise(before);
    if (!own.text.endsWith(":")) continue;
    const items = [1, 2, 3, 4].map(adjacent);
    const list = items.filter(
      (item, offset): item is Filed =>
        items.slice(0, offset + 1).every((each) => each?.form === "bullet") && Boolean(item),
    );
    list.forEach(raise);
    if (list.length === 0 && own.text.length < SHORT_CHARS) own.weights[heading] = 0;
  }
  return sentences;
}

/** From before the window, only the rules that the human laid down. */
export function fileEarlier(message: Message): Filed[] {
  if (message.role === "assistant" || !human.standing.test(message.text)) return [];
  return fileMessage(message, false)
    .filter(({ text, weights }) => weights.constraints && human.standing.test(text) && !text.endsWith("?"))
    .map((sentence) => ({
      ...sentence,
      weights: { constraints: (sentence.weights.constraints ?? 0) >= TYPED ? STANDING : 5 },
    }));
}

function fileAnswers(text: string): Filed[] {
  return text.split("\n").flatMap((line, at) => {
    const answer = line.split(ANSWER_ARROW).at(-1) ?? "";
    const weights = { decisions: TYPED + 2, constraints: human.standing.test(answer) ? TYPED : 0 };
    return sentencesOf(line).map((sentence) => ({ ...sentence, index: at * 1000 + sentence.index, weights }));
  });
}

function filePrompt(sentences: readonly Sentence[], message: Message): Filed[] {
  const isDocument =
    sentences.reduce((sum, { text }) => sum + text.length, 0) > TYPED_CHARS || /^#{1,3} /m.test(message.text);
  const hasHeadings = sentences.some(({ form }) => form === "heading");
  const isLog = sentences.length * 3 < message.text.split("\n").length && !hasHeadings;
  let chars = 0;
  let underHeading = false;
  return sentences.map((sentence, at) => {
    const { text, afterPaste, form } = sentence;
    const isTitle = form === "heading" && !underHeading;
    underHeading ||= form === "heading";
    const leads = !isDocument || (chars < (hasHeadings ? LEAD_CHARS : TYPED_CHARS) && !underHeading) || isTitle;
    const speaks = human.speaks.test(text) || human.commands.test(text) || text.endsWith("?");
    const closes = at >= sentences.length - 2 && !underHeading && (speaks || (!afterPaste && human.asks.test(text)));
    chars += text.length;
    if (human.assent.test(text) || (isLog && !speaks && !/^[\p{L}\d]/u.test(text))) return { ...sentence, weights: {} };
    if ((leads && (!afterPaste || message.text.length < SMALL_PASTE_CHARS)) || closes)
      return { ...sentence, weights: weighTyped(text) };
    if (!afterPaste || hasHeadings) return { ...sentence, weights: weighPasted(sentence) };
    // Among pasted output, only what reads like a person speaking.
    return { ...sentence, weights: speaks ? weighTyped(text, 9) : {} };
  });
}
