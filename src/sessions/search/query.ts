import { stemmer } from "stemmer";
import { WatchmateError } from "../../text/errors.js";

const MAX_TERMS = 40;
const MIN_STEM_CHARS = 3;

/** English words that a question holds and its answer need not. Other languages rely on how rare each word is. */
const STOP_WORDS = new Set(
  `a about after again all also an and any are as at be because been before but by can could did do does for from had
  has have how i if in into is it its me my no not of on or our out over said say should so some tell than that the
  their them then there these they this to told up us user was we were what when where which who whom why will with
  would you your`.split(/\s+/),
);
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/** The form in which texts are compared: without case, width variants, curly apostrophes or line breaks. */
export function fold(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(/\s{2,}|[\n\t]/g, " ");
}

/** Words and "quoted phrases" as they were given. Each is matched as a substring. */
export function parseQuery(query: string): string[] {
  const terms = [...new Set(termsOf(query).map(({ text }) => text))];
  if (terms.length > 0 && terms.length <= MAX_TERMS) return terms;
  throw new WatchmateError(
    "usage",
    `The query has ${terms.length} words or phrases; it may have 1 to ${MAX_TERMS}.`,
    'Give a few telling words, or a "quoted phrase".',
  );
}

/** The phrases, and the stems of the words that carry meaning. Scripts without spaces are split into words. */
export function tellingTerms(query: string): string[] {
  const terms = termsOf(query).flatMap(({ text, quoted }) => {
    if (quoted) return [text];
    const words = UNSPACED.test(text) ? wordsIn(text) : [text.replace(/^[(`']+|[)`':]+$|'(?:s|ll|ve|re|d)$/g, "")];
    return words.filter((word) => !STOP_WORDS.has(word) && !/^[\0-\x7f]?$|n't$/.test(word)).map(stemOf);
  });
  return [...new Set(terms)];
}

/** A sentence has small words that stand in any long message, so holding them all means little. */
export function isSentence(query: string): boolean {
  return termsOf(query).filter(({ text, quoted }) => !quoted && STOP_WORDS.has(text)).length >= 2;
}

function termsOf(query: string): { text: string; quoted: boolean }[] {
  return [...fold(query).matchAll(/["“「]([^"”」]+)["”」]|[^\s"“”「」]+/g)]
    .map(([word, phrase]) => ({
      text: phrase?.trim() ?? word.replace(/(?<=[\p{L}\p{N}])[?,.;!。、]$/u, ""),
      quoted: phrase !== undefined,
    }))
    .filter(({ text }) => text !== "");
}

/** Short runs of hiragana are particles and endings. */
function wordsIn(text: string): string[] {
  return [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)]
    .filter(({ segment, isWordLike }) => isWordLike && !/^\p{sc=Hiragana}{1,3}$/u.test(segment))
    .map(({ segment }) => segment);
}

/** Only as much of the stem as the word starts with, since terms are matched as substrings. */
function stemOf(word: string): string {
  if (!/^[a-z]+$/.test(word)) return word;
  const stem = stemmer(word).replace(/i$/, "");
  let length = 0;
  while (length < stem.length && stem[length] === word[length]) length++;
  return length >= MIN_STEM_CHARS ? word.slice(0, length) : word;
}
