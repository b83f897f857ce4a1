// What a short reply, such as "B" or "yes", stands for.
import { ANSWER_ARROW } from "../../agents/kit/human-text.js";
import { clip, oneLine } from "../../text/format.js";
import { wordSet } from "../../text/word-set.js";
import { sentencesOf } from "./prompt-parts.js";

const MAX_PART_CHARS = 150;
/** A question counts as open if no more than this many sentences follow it. */
const SENTENCES_AFTER = 1;
const PICK =
  /^(?:i think |let'?s |go with |do |option |approach ){0,3}[(#]?([a-e1-9])\)?(?:[.,:)!、。で](?!\d)|\s*$|\s+[-–—(]|\s+(?:please|but|and|is)\b)/iu;
const YES_OR_NO = wordSet(
  "y yes yeah yep sure ok okay no nope ja nein oui non sí si да нет はい いいえ 好 好的 是 不 네",
);
/** A message of only these words asks for nothing by itself. */
const SMALL_TALK = wordSet(`please pls go on ahead continue proceed resume do it that sounds looks good great nice lgtm
  thanks thank you done hi hello hey try again keep going 続けて 继续`);

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

export function isSmallTalk(prompt: string): boolean {
  return prompt.length < 60 && wordsOf(prompt).every((word) => YES_OR_NO.has(word) || SMALL_TALK.has(word));
}

export interface PairedReply {
  text: string;
  /** It names one of the options that were offered, and is no mere yes or no. */
  picks: boolean;
}

/** A prompt's words together with what they pick or answer in the reply before them. Undefined when they stand alone. */
export function withWhatItAnswers(words: string, reply: string): PairedReply | undefined {
  const label = PICK.exec(words.normalize("NFKC"))?.[1]?.toLowerCase();
  if (!label && !YES_OR_NO.has(wordsOf(words)[0] ?? "")) return undefined;
  const lines = reply.slice(-6000).replaceAll("**", "").split("\n").filter(Boolean);
  const options = label ? lines.filter((line) => labelOf(line) === label) : [];
  const question = openQuestion(lines);
  const asked = question ? clip(question, MAX_PART_CHARS) + ANSWER_ARROW : "";
  // Of two lists with the same labels, only one that stands by the question is known to be meant.
  const option = options.length === 1 || (question && labelOf(lines.at(-1) ?? "")) ? options.at(-1) : undefined;
  if (option) {
    const picked = clip(oneLine(option.replace(/^[\s#*•-]+|\|/g, " ")), MAX_PART_CHARS);
    return { text: `${picked.includes(question ?? "") ? "" : asked}${words} (${picked})`, picks: true };
  }
  // A yes does not say which of two things it is for.
  const isYesOrNo = YES_OR_NO.has(wordsOf(words)[0] ?? "") && !/\bor\b/.test(question ?? "") && !/[?？]/.test(words);
  const saysMore = /^ok/i.test(words) && !isSmallTalk(words);
  return question && isYesOrNo && !saysMore ? { text: asked + words, picks: false } : undefined;
}

/** The question with which a reply ends, perhaps before its options. */
function openQuestion(lines: readonly string[]): string | undefined {
  const sentences = lines.filter((line) => !labelOf(line) && !/^\s*[-*•|]/.test(line)).flatMap(sentencesOf);
  return sentences.slice(-1 - SENTENCES_AFTER).findLast((sentence) => /[?？؟]$/.test(sentence));
}

function labelOf(line: string): string | undefined {
  return /^[\s#*•|-]*(?:option |approach )?\(?([a-e1-9])(?:[.:)：]| [-–—(|])/i.exec(line)?.[1]?.toLowerCase();
}
