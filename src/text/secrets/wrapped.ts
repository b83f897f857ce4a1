import { findSecrets, mayHoldSecret } from "./patterns.js";
import { joinPieces, onPieces, type Span } from "./spans.js";

const MARGIN = new Set(" \t\r│┃║▌▏⎿");
const MIN_WRAP_COLUMNS = 16;
const MAX_WRAP_COLUMNS = 1000;
const MAX_WRAPPED_LINES = 60;

/** A row of a numbered listing has ended where the next number stands. */
const NUMBERED = /^\d{1,6}[\s|:│→]/;
/** An assignment in code, such as `self.password = password`, is whole. */
const ENDS_IN_VARIABLE = / = [\w.]{0,60}(?:password|passwd|token|secret|key)$/i;

interface WrappedRow {
  /** The row's text without indentation and borders. */
  body: Span;
  /** The column at which that text ends. */
  width: number;
}

/** Secrets that run over the end of a line, whether the terminal or a program broke it. */
export function findWrapped(text: string): Span[] {
  const rows = rowsOf(text);
  return rows.flatMap((row, index) => {
    const next = rows[index + 1];
    if (!next || !mayWrapInto(row, next) || !mayBreakSecret(text, row, next)) return [];
    const rest = continuation(text, rows, index);
    return onPieces([row.body, ...rest], secretsAcross(text.slice(...row.body), joinPieces(text, rest)));
  });
}

function mayBreakSecret(text: string, row: WrappedRow, next: WrappedRow): boolean {
  const head = text.slice(row.body[0], row.body[1]);
  const start = text.slice(next.body[0], Math.min(next.body[1], next.body[0] + 16));
  // Outside quotes, no secret holds these characters, and most rows of code end in one.
  if (/[;{}()]$/.test(head) && !/["']/.test(head)) return false;
  return mayHoldSecret(head + start) && !ENDS_IN_VARIABLE.test(head) && !(NUMBERED.test(head) && NUMBERED.test(start));
}

/** The secrets of `head + tail` that reach into the tail. */
function secretsAcross(head: string, tail: string): Span[] {
  const afresh = startsAfresh(tail) || breaksRandomRun(head, tail);
  if (afresh && /[=:]$/.test(head)) return [];
  const joined = findSecrets(head + tail).filter(([, end]) => end > head.length);
  if (afresh) return joined.length > 0 && findSecrets(head).some(([, end]) => end === head.length) ? [] : joined;
  // The break may have swallowed the space before a value.
  const spaced = findSecrets(`${head} ${tail}`).filter(([start]) => start > head.length);
  return [...joined, ...spaced.map(([start, end]): Span => [start - 1, end - 1])];
}

/** The next row may be the wider one: a word wrap leaves a ragged edge, and a prefix may have been cut off. */
function mayWrapInto(row: WrappedRow, next: WrappedRow): boolean {
  const inRange = row.width >= MIN_WRAP_COLUMNS && Math.max(row.width, next.width) <= MAX_WRAP_COLUMNS;
  return inRange && next.body[1] > next.body[0];
}

/** The rows that carry on from row `index`, for as long as they are full and, after the first, a single word. */
function continuation(text: string, rows: readonly WrappedRow[], index: number): Span[] {
  const pieces: Span[] = [];
  const fullWidth = rows[index]?.width ?? 0;
  for (const row of rows.slice(index + 1, index + 1 + MAX_WRAPPED_LINES)) {
    const body = text.slice(...row.body);
    if (body === "" || row.width > MAX_WRAP_COLUMNS || (pieces.length > 0 && startsAfresh(body))) break;
    pieces.push(row.body);
    if (row.width < fullWidth - 2 || (pieces.length > 1 && /\s/.test(body))) break;
  }
  return pieces;
}

/** What is the start of something else, and not the rest of a secret. */
const FRESH_STARTS = [
  /^(?![Bb]asic |[Tt]oken )[A-Za-z][a-z]{0,11}[.,:]?(?:\s|$)/, // a word, but not a header's scheme
  /^[\w.-]{1,64}(?:=[^=\s]|:\s|:$)|^[A-Z_]{4,64}=$/, // an assignment
  /^(?:\.{0,2}|~)\/[a-z]{2}/, // a path
  /^[a-z][a-z\d_-]{0,40}(?:\/[\w-]{1,40}){0,8}\.(?:sh|py|[cm]?[jt]s|rb)(?:\s|$)/, // a script
  /^(?:--?[a-z]+|[+-]|\d{1,4}[.):]?)\s/, // a flag, a bullet or a line number
  /^[\w.-]{1,32}@[\w.-]{1,64}(?::[~/]| \S{1,64} ?[$%#])|^(?:ba|z)?sh-[\d.]+[$#]|^PS [A-Z]:/, // a shell's prompt
  /^\d{4}-\d\d-\d\d|^\d\d:\d\d|^v?\d+\.\d+\.\d|^[-=]{3,}(?:\s|$)/, // a date, a time, a version or a heading's rule
  /^[^\w+/=.-]/, // another prompt, a quote or a mask
];

/** One piece of a name or a path: a word, words in camel case, or a number. */
const READABLE_PIECE = /^(?:[a-z]*(?:[A-Z][a-z]{2,})*|[A-Z]+|\d{1,4}|[a-z]{3,}\d)$/;

/**
 * Whether the next row starts with a word in another style than the end of this one, such as `FAILED` or `src/cart.js`
 * after a random key. The width of the screen cannot tell, since programs wrap text in boxes of any width.
 */
function breaksRandomRun(head: string, tail: string): boolean {
  const ending = head.slice(-16);
  const word = /^[\w./:-]{1,100}/.exec(tail)?.[0] ?? "";
  if (/^[A-Z]{4,12}:?$|^OK$/.test(word)) return /[a-z]/.test(ending.slice(-10));
  const isRandom = /\d[A-Za-z]|[a-z][A-Z]{2}/.test(ending);
  const hasWord = /[a-z]{4}/.test(word) && /[g-z]/.test(word);
  return isRandom && hasWord && word.length >= 6 && word.split(/[_./:-]/).every((piece) => READABLE_PIECE.test(piece));
}

function startsAfresh(text: string): boolean {
  return FRESH_STARTS.some((pattern) => pattern.test(text));
}

function rowsOf(text: string): WrappedRow[] {
  const rows: WrappedRow[] = [];
  for (let lineStart = 0; lineStart <= text.length; ) {
    const newline = text.indexOf("\n", lineStart);
    const lineEnd = newline < 0 ? text.length : newline;
    let start = lineStart;
    let end = lineEnd;
    while (end > start && MARGIN.has(text.charAt(end - 1))) end--;
    while (start < end && MARGIN.has(text.charAt(start))) start++;
    rows.push({ body: [start, end], width: end - lineStart });
    lineStart = lineEnd + 1;
  }
  return rows;
}
