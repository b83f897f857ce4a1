import { ANSWER_ARROW } from "../formats/human-text.js";
import type { Message } from "../model.js";
import { assistant, human, sections } from "./cues.js";
import { type Sentence, sentencesOf } from "./sentences.js";

export const HEADINGS = ["goals", "decisions", "constraints", "patterns"] as const;
export type Heading = (typeof HEADINGS)[number];

/** How much a sentence deserves a place under each heading. */
type Weights = Partial<Record<Heading, number>>;

export interface Filed extends Sentence {
  weights: Weights;
}

/** What the human typed outweighs everything else. The assistant's sentences weigh 3 to 9, pasted ones up to 12. */
export const TYPED = 20;
const STANDING = 16;
const MIN_ASSISTANT_WEIGHT = 3;
/** Past this much prose, a prompt is taken to hold a pasted plan or report. */
const TYPED_CHARS = 1500;
const LEAD_CHARS = 500;
const SMALL_PASTE_CHARS = 800;
const SHORT_CHARS = 40;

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

function weighTyped(text: string, weight = TYPED): Weights {
  const standing = human.standing.test(text);
  const isQuestion = human.isQuestion.test(text);
  const onlyRule = standing && human.startsAsRule.test(text) && !human.asks.test(text);
  return {
    goals: onlyRule ? 0 : weight + (human.asks.test(text) ? 1 : isQuestion ? -1 : 0),
    constraints:
      standing && !isQuestion
        ? weight + 2
        : !isQuestion && (human.constrains.test(text) || human.startsAsRule.test(text))
          ? weight - 1
          : 0,
    decisions: !isQuestion && (human.decides.test(text) || human.startsAsChoice.test(text)) ? weight - 1 : 0,
    patterns: assistant.convention.test(text) ? weight : 0,
  };
}

/** A plan or report that the human handed over: theirs in authority, but written like the assistant's prose. */
function weighPasted(sentence: Sentence): Weights {
  const { text, form, section } = sentence;
  if (text.split(" ").length < 3) return {};
  const { decisions = 0, constraints = 0, patterns = 0 } = weighAssistant(sentence, 1);
  const isStep = form === "heading" && human.asks.test(text);
  const isRule = human.standing.test(text) || (form !== "heading" && sections.constraints.test(section));
  // Even without a telling word, what the human handed over is worth more than the assistant's weakest sentences.
  const plain = form !== "heading" && !isRule && constraints + patterns === 0 && text.split(" ").length >= 6 ? 4.5 : 0;
  return {
    goals: isStep
      ? 8
      : form !== "heading" && sections.goals.test(section)
        ? 9
        : human.asks.test(text) && !section
          ? 6
          : section
            ? 0
            : plain,
    decisions: Math.max(
      decisions && decisions + 1,
      isStep ? 6 : 0,
      section && !sections.goals.test(section) ? plain : 0,
    ),
    constraints: Math.max(constraints && constraints + 1, isRule ? 8 : 0),
    patterns: patterns && patterns + 2,
  };
}

function weighAssistant({ text, form, section }: Sentence, bonus: number): Weights {
  if (text.endsWith("?") || text.split(" ").length < 4) return {};
  const worth = (cue: RegExp, weight: number, subject = text): number => (cue.test(subject) ? weight : 0);
  const listed = (cue: RegExp, weight: number): number => (form === "bullet" ? worth(cue, weight, section) : 0);
  const drag =
    worth(assistant.narrates, 2.5) +
    (text.endsWith(":") || form === "heading" ? 0.75 : 0) +
    (text.length < SHORT_CHARS ? 0.5 : 0);
  const choice =
    worth(assistant.chooses, 4) +
    Math.max(worth(assistant.commits, 3.5), worth(assistant.reports, 2.5)) +
    listed(sections.decisions, 2);
  const kept = (weight: number): number => (weight - drag >= MIN_ASSISTANT_WEIGHT ? Math.min(9, weight - drag) : 0);
  return {
    decisions: kept(choice + worth(assistant.explains, 1.5) + bonus),
    constraints: kept(worth(assistant.forbids, 5) + worth(assistant.limits, 3.25) + listed(sections.constraints, 2)),
    patterns: kept(worth(assistant.convention, 6) + worth(assistant.habit, 3.25) + listed(sections.patterns, 3)),
  };
}
