import { wordsIn } from "../../text/word-set.js";
import type { Speech } from "./log-entry.js";

/** What one agent puts into the user's role that the human did not write. */
export interface Injections {
  /** The names of tags that are left out with all that they hold, separated by white space. */
  tags: string;
  /** A text that starts so is injected as a whole. */
  starts?: RegExp;
  /** What follows these words was appended. */
  appended?: string;
}

/** Gives a function from a text in the user's role to what the human wrote in it, which may be nothing. */
export function humanTextWithout({ tags, starts, appended }: Injections): (raw: string) => string {
  const openingTag = new RegExp(`<(${wordsIn(tags).join("|")})(?: [^<>\\n]{0,300})?>`, "g");
  return (raw) => {
    const typed = withoutTags(raw, openingTag).trim();
    if (starts?.test(typed)) return "";
    return appended ? (typed.split(appended, 1)[0] ?? "").trim() : typed;
  };
}

function withoutTags(raw: string, openingTag: RegExp): string {
  let kept = "";
  let from = 0;
  const unclosed = new Set<string>();
  for (const { 1: tag = "", index } of raw.matchAll(openingTag)) {
    if (index < from || unclosed.has(tag)) continue;
    const end = raw.indexOf(`</${tag}>`, index);
    if (end < 0) {
      // At the start it is injected text that was cut short; further in, someone is talking about the tag.
      if ((kept + raw.slice(from, index)).trim() === "") return "";
      unclosed.add(tag);
      continue;
    }
    kept += raw.slice(from, index);
    from = end + tag.length + 3;
  }
  return kept + raw.slice(from);
}

/** The text between a tag and its end. */
export function tagged(raw: string, tag: string): string {
  const start = raw.indexOf(`<${tag}>`);
  const end = start < 0 ? -1 : raw.indexOf(`</${tag}>`, start);
  return end < 0 ? "" : raw.slice(start + tag.length + 2, end).trim();
}

export const ANSWER_ARROW = " → ";

/** The human's answers to a question dialog, one a line, each after its question. */
export function answers(pairs: readonly (readonly [question: string, answer: string])[]): Speech {
  const lines = pairs.filter(([, answer]) => answer).map((pair) => pair.filter(Boolean).join(ANSWER_ARROW));
  return { role: "user", via: "answer", text: lines.join("\n") };
}
