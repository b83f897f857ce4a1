import { WatchmateError } from "../../text/errors.js";

const MAX_TERMS = 20;

/** The form in which texts are compared: without case, width variants, curly apostrophes or line breaks. */
export function fold(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll("’", "'")
    .replace(/\s{2,}|[\n\t]/g, " ");
}

/** Words and "quoted phrases". Each is matched as a substring, so scripts without spaces need no word splitting. */
export function parseQuery(query: string): string[] {
  const found = [...fold(query).matchAll(/["“「]([^"”」]+)["”」]|[^\s"“”「」]+/g)];
  const terms = [...new Set(found.map(([word, phrase]) => phrase?.trim() ?? withoutPunctuation(word)).filter(Boolean))];
  if (terms.length > 0 && terms.length <= MAX_TERMS) return terms;
  throw new WatchmateError(
    "usage",
    `The query has ${terms.length} words or phrases; it may have 1 to ${MAX_TERMS}.`,
    'Give a few telling words, or a "quoted phrase".',
  );
}

function withoutPunctuation(word: string): string {
  return word.replace(/(?<=[\p{L}\p{N}])[?,.;!。、]$/u, "");
}
