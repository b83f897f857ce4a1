// What a short reply, such as "B" or "yes", stands for.
import { ANSWER_ARROW } from "../../agents/kit/human-text.js";
import { clip, oneLine } from "../../text/format.js";
import { human } from "./cues.js";
import { plainText, sentencesOf } from "./sentences.js";

export const SHORT_REPLY_CHARS = 16;
const MAX_PART_CHARS = 150;
/** A question counts as open if no more than this much prose follows it. */
const SENTENCES_AFTER = 2;
const PICK =
  /^(?:i think |let'?s |go with |do |option |approach ){0,3}\(?([a-e1-9])\)?(?:[.,:)!、。で]|\s*$|\s+[-–—(]|\s+(?:please|but|and|is)\b)/iu;

/** The question with which a reply of the assistant ends, perhaps before its options. */
export function openQuestion(reply: string): string | undefined {
  const prose = sentencesOf(reply).filter(({ form }) => form !== "output");
  const at = prose.findLastIndex(({ text }) => /[?？؟]$/.test(text));
  const after = prose.slice(at + 1).filter(({ form, text }) => form === "prose" && !labelOf(text));
  return after.length <= SENTENCES_AFTER ? prose[at]?.text : undefined;
}

/** The first sentence of a prompt together with what it picks or answers; undefined when it stands alone. */
export function withWhatItAnswers(sentence: string, prompt: string, reply: string): string | undefined {
  const label = PICK.exec(prompt.normalize("NFKC"))?.[1]?.toLowerCase();
  const option = label && reply.split("\n").findLast((line) => labelOf(line) === label);
  const isShort =
    sentence.length <= SHORT_REPLY_CHARS || (human.agrees.test(sentence) && sentence.length <= MAX_PART_CHARS);
  const question = option || isShort ? openQuestion(reply) : undefined;
  if (!option && !question) return undefined;
  const picked = option ? ` (${clip(oneLine(plainText(option).replaceAll("|", " ")), MAX_PART_CHARS)})` : "";
  const asked = question && !picked.includes(question) ? clip(question, MAX_PART_CHARS) + ANSWER_ARROW : "";
  return asked + sentence + picked;
}

function labelOf(line: string): string | undefined {
  return /^[\s#*•|-]*(?:option |approach )?\(?([a-e1-9])(?:\*\*)?(?:[.:)：]| [-–—(|])/i.exec(line)?.[1]?.toLowerCase();
}
