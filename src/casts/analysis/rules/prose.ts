import { wordSet, wordsIn } from "../../../text/word-set.js";
import type { Category } from "../../markers.js";
import { type RuleMarker, ruleMarker } from "./rule.js";

const CHECKS = `(?:${wordsIn("test tests spec specs suite check checks build lint command install deploy deployment").join("|")})`;
const SUCCEEDED = new RegExp(
  `\\b${CHECKS} (?:now |all |still |are |is )*(?:pass(?:es|ed|ing)?|succeed(?:s|ed)?|green)\\b|\\b(?:successfully|now works|works now|is (?:now )?(?:fixed|working|complete|ready))\\b|^(?:Done|Passed|Fixed|Finished|Implemented|All (?:set|done))\\b`,
  "i",
);
const FAILED = new RegExp(
  `\\b${CHECKS} (?:still |now |are |is )*fail(?:s|ed|ing)?\\b|\\b(?:still (?:fails?|failing|broken)|(?:did|does|is)(?: not|n['’]t) (?:work|compil|build|pass))|\\bI (?:could(?: not|n['’]t)|can(?:not|['’]t)|was(?: not|n['’]t) able|(?:was|am) unable|failed to)\\b|\\bI['’]m (?:unable|blocked|stuck)|^(?:Failed|Unfortunately|Unable to|Blocked)\\b`,
  "i",
);

/** What an agent's own sentences say of its work while it is under way, in English. */
const CUES: readonly (readonly [Category, weight: number, RegExp])[] = [
  ["failure", 7, FAILED],
  [
    "success",
    7,
    /\b(?:tests?|specs?|suite|checks|build) (?:now |all |are |is )*(?:pass(?:es|ed|ing)?|succeed(?:s|ed)|green)\b/i,
  ],
  [
    "failure",
    6,
    /\bI (?:noticed|hit|ran into|made|encountered) (?:an?|another) (?:issue|error|problem|mistake)|\bthat (?:failed|broke)\b/i,
  ],
  [
    "design",
    7,
    /\bI(?:['’]ve| have)? (?:chose|chosen|decided|opted)\b|\b(?:I(?:['’]ll| will)|let['’]s) go with\b|\btrade-?offs?\b|\b(?:better|simplest|cleanest|best) (?:approach|design|option)\b|\b(?:I(?:['’]ll| will)|let me) .{3,80}\b(?:instead|rather than)\b/i,
  ],
  ["planning", 6, /\b(?:here is|here['’]s) (?:the|my|a) (?:\w+ )?plan\b|\b(?:the|my) plan is\b/i],
];
/** A sentence with one of these hopes for an outcome, or denies it. */
const UNREAL_WORDS = wordSet("if whether until once should would will ensure verify confirm no none before previously");
const UNREAL_PHRASES = /\b(?:make sure|check that|to see|not all)\b/i;
const isUnreal = (sentence: string): boolean =>
  UNREAL_PHRASES.test(sentence) ||
  sentence
    .toLowerCase()
    .split(/\W+/)
    .some((word) => UNREAL_WORDS.has(word));
/** The agent is about to do something, so its turn has not ended. */
const INTENT =
  /\b(?:let me(?! know)|let['’]s|I(?:['’]ll| will| am going to|['’]m going to| need to| would start)|I(?:['’]m| am) (?:now )?\w+ing)\b|^(?:Now |Next,? )?(?!\w*thing|During)\p{Lu}\p{Ll}+ing\b/iu;

const sentencesOf = (text: string): string[] =>
  text.match(/\S.*?(?:(?<! \d)[.!?](?= |$)|:(?= (?:\d\.|[-*]) )|$)/g) ?? [];
const plain = (sentence: string): string => sentence.replace(/[.:]$/, "");
const stated = (sentences: readonly string[], cue: RegExp): string | undefined =>
  sentences.find((sentence) => cue.test(sentence) && !isUnreal(sentence));

/** The most telling sentence of a message in the middle of a turn. */
export function findInProse(message: string): RuleMarker | undefined {
  const sentences = sentencesOf(message);
  for (const [category, weight, cue] of CUES) {
    const sentence =
      category === "failure" || category === "success"
        ? stated(sentences, cue)
        : sentences.find((each) => cue.test(each));
    if (sentence) return ruleMarker(category, weight, plain(sentence));
  }
  return undefined;
}

export interface ClosingWords {
  /** `reports` is an account that claims neither outcome, and `unfinished` an intention or a question. */
  verdict: "success" | "failure" | "reports" | "unfinished";
  sentence: string;
}

/** What the last message of a turn says of how it went. Its opening decides, since caveats come later. */
export function readClosingWords(message: string): ClosingWords {
  const sentences = sentencesOf(message);
  const opening = sentences.slice(0, 3);
  const failure = stated(opening, FAILED);
  if (failure) return { verdict: "failure", sentence: plain(failure) };
  const [first = "", second = ""] = sentences;
  const sentence = plain(
    first.length < 20 && !second.endsWith(":") && !first.endsWith(":") ? `${first} ${second}`.trim() : first,
  );
  const goesOn = message.length < 400 && (opening.some((each) => INTENT.test(each)) || first.endsWith("?"));
  if (goesOn) return { verdict: "unfinished", sentence };
  return { verdict: stated(opening, SUCCEEDED) ? "success" : "reports", sentence };
}

/** Whether a line without a bullet starts as a sentence does, and has no syntax in it. */
export function isSentence(text: string): boolean {
  return (
    /^\p{Lu}[\p{Ll}'’ ][^{}=|\\]*$/u.test(text) && !text.includes("  ") && (/[.!:]$/.test(text) || text.length > 50)
  );
}
