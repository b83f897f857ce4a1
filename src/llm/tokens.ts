/** Counting by class gave 0.81 to 1.24 of the true count on cleaned transcripts, so a quarter is added. */
const SAFETY = 1.25;

const [SPACE, LETTER, DIGIT, PUNCTUATION, OTHER] = [0, 1, 2, 3, 4];
/** How many characters of a run of each class make a token. */
const CHARS_PER_TOKEN = [8, 6, 3, 2, 1];

/** Estimates tokens from runs of letters, digits and punctuation. Characters over four undercounts hashes and CJK by half. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  let kind = SPACE;
  let run = 0;
  let previous = 0;
  for (let at = 0; at <= text.length; at++) {
    const code = text.charCodeAt(at);
    const next = at === text.length ? -1 : classOf(code);
    const startsHump = next === LETTER && code < 0x61 && previous >= 0x61;
    if (next !== kind || startsHump) {
      // One space belongs to the word after it.
      tokens += Math.ceil((kind === SPACE ? Math.max(0, run - 1) : run) / (CHARS_PER_TOKEN[kind] ?? 1));
      kind = next;
      run = 0;
    }
    run++;
    previous = code;
  }
  return Math.ceil(tokens * SAFETY);
}

function classOf(code: number): number {
  if (code > 0x7f) return OTHER;
  if (code === 0x20) return SPACE;
  if (code >= 0x30 && code <= 0x39) return DIGIT;
  return (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a ? LETTER : PUNCTUATION;
}

/** No server has a smaller context than about 2,000 tokens, so a shorter prompt is never cut. */
const MIN_CUT_TOKENS = 1500;
/** A lower count is no context size. It is a placeholder, or leaves out what the server had cached. */
const MIN_REAL_COUNT = 128;

/** Whether a server that counted `readTokens` tokens cannot have read all of this prompt. */
export function wasCut(prompt: string, readTokens: number): boolean {
  if (readTokens < MIN_REAL_COUNT) return false;
  // No tokenizer in use joins two words, or more than three digits, into one token.
  const least = prompt.match(/\p{L}+|\d{1,3}/gu)?.length ?? 0;
  if (least >= MIN_CUT_TOKENS && readTokens < least * 0.9) return true;
  // A count that sits right at a usual context size is no chance when the prompt looks much longer.
  const context = 2 ** Math.round(Math.log2(readTokens));
  return (
    context > MIN_CUT_TOKENS &&
    Math.abs(readTokens - context) <= 2 &&
    estimateTokens(prompt) > readTokens * SAFETY * 1.1
  );
}
