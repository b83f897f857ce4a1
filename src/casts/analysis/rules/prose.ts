import type { Category } from "../../markers.js";
import { type Finding, finding } from "./rule.js";

/** What an agent's own sentences say of its work, in English. */
const CUES: readonly (readonly [Category, weight: number, RegExp])[] = [
  [
    "success",
    8,
    /\b(?:(?:tests?|suite|checks?|build) (?:now |all |still )?(?:pass(?:es|ed)?|succeed(?:s|ed)?|(?:is|are) (?:passing|green))|is (?:now )?(?:fixed|committed|deployed|merged))\b|^(?:Committed|Fixed|Implemented|Deployed) \w/i,
  ],
  [
    "failure",
    7,
    /\b(?:(?:tests?|build|suite|command) (?:still |now )?(?:fail(?:s|ed)?|(?:is|are) failing)|(?:one|two|three|a|\d+) failures?|(?:did not|didn't|does not|doesn't) (?:work|compile)|root cause|dead end)\b/i,
  ],
  [
    "design",
    7,
    /\b(?:I(?: am|'m) choosing|I (?:chose|considered|decided|opted)|(?:I(?:'ll| will)|let's) (?:go with|use|keep|store)|trade-?offs?)\b/i,
  ],
  [
    "planning",
    6,
    /\b(?:(?:here is|here's) (?:the|my) plan|the plan is|I(?:'ll| will) (?:start|begin|first)|let me (?:start|first))\b/i,
  ],
  ["design", 4, /\b(?:instead|rather than|architecture|data model|schema)\b/i],
];
/** A sentence with one of these hopes for an outcome, or denies it. */
const UNREAL =
  /\b(?:if|whether|until|once|should|would|make sure|ensure|verify|confirm|check that|to see|no|not all|none)\b/i;

/** The most telling sentence of a paragraph, among those that start within its first `firstLineChars` characters. */
export function findInProse(paragraph: string, firstLineChars: number): Finding | undefined {
  const sentences = [...paragraph.matchAll(/\S.*?(?:[.!?](?= |$)|$)/g)].filter(({ index }) => index < firstLineChars);
  for (const [category, weight, cue] of CUES) {
    const isOutcome = category === "success" || category === "failure";
    const sentence = sentences.find(([text]) => cue.test(text) && !(isOutcome && UNREAL.test(text)))?.[0];
    if (sentence) return finding(category, weight, sentence.replace(/[.:]$/, ""));
  }
  return undefined;
}

const ANY_CUE = new RegExp(CUES.map(([, , cue]) => cue.source).join("|"), "i");
/** Starts as a sentence does, after an agent's bullet if there is one, and has no syntax in it. */
const SENTENCE = /^(?:[●⏺•✦] )?(\p{Lu}[\p{Ll}' ][^{}=|]*)$/u;

/** The line without its bullet, when it is prose that may hold a cue. */
export function proseOf(text: string, next: string): string | undefined {
  const prose = SENTENCE.exec(text)?.[1];
  return prose !== undefined && ANY_CUE.test(`${prose} ${next.slice(0, 30)}`) ? prose : undefined;
}
