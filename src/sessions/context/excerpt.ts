import { takeFitting } from "../../core/budget.js";
import { clip } from "../../text/format.js";
import type { Message } from "../model.js";
import { ERROR_LINE } from "../state/commands.js";
import { assistant, human } from "./cues.js";
import { joinSentences, keyOf, type Sentence, sentencesOf } from "./sentences.js";

const telling = new WeakMap<readonly Sentence[], { role: Message["role"]; kept: (Sentence & { key: string })[] }>();

/** About `chars` characters of what has not been printed of a message. Adds them to `printed`. */
export function excerptOf(message: Message, chars: number, printed: Set<string>): string {
  const sentences = sentencesOf(message.text);
  const known = telling.get(sentences);
  const all = known?.role === message.role ? known.kept : tellingSentences(message);
  telling.set(sentences, { role: message.role, kept: all });
  const fresh = all.filter(({ key }) => !printed.has(key));
  // In what the human pasted, the error matters most.
  const isError = ({ text, afterPaste }: Sentence): boolean =>
    message.role !== "assistant" && afterPaste && ERROR_LINE.test(text);
  const byNeed = [...fresh.slice(0, 1), ...fresh.slice(1).sort((a, b) => Number(isError(b)) - Number(isError(a)))];
  const kept = takeFitting(byNeed, chars, ({ text }) => text.length + 1).sort((a, b) => a.index - b.index);
  // A lead-in says nothing without what it leads to.
  const whole = kept.filter(({ text, index }, at) => !text.endsWith(":") || kept[at + 1]?.index === index + 1);
  if (whole.length === 0) return "";
  for (const { key } of whole) printed.add(key);
  return clip(joinSentences(whole) + (kept.length < fresh.length ? " …" : ""), 1.25 * chars);
}

/** Each sentence once, without the assistant's narration and the human's bare assent. */
function tellingSentences({ role, text }: Message): (Sentence & { key: string })[] {
  const empty = role === "assistant" ? assistant.narrates : human.assent;
  const seen = new Set<string>();
  return sentencesOf(text)
    .map((sentence) => ({ ...sentence, key: keyOf(sentence.text) }))
    .filter(
      ({ text, key }) => !(empty.test(text) && !assistant.explains.test(text)) && !seen.has(key) && seen.add(key),
    );
}
