import { findPrivateKeys, findSecrets, MASK, SECRET_HINT, type Span } from "./secrets.js";

/** Masks secrets, also where a terminal wrapped or coloured them. Line breaks and colour codes stay in place. */
export function redact(text: string): string {
  if (text.length < 8) return text;
  return applyMasks(text, text.includes("\x1b[") ? spansThroughColour(text) : secretSpans(text));
}

/** Masks consecutive lines together, so that a secret which runs over several is found. No line may hold a newline. */
export function redactLines(lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : redact(lines.join("\n")).split("\n");
}

/** A copy of plain data with `change` applied to every string value. */
export function mapStrings<T>(data: T, change: (text: string) => string): T {
  if (typeof data === "string") return change(data) as T;
  if (Array.isArray(data)) return data.map((item) => mapStrings(item, change)) as T;
  if (data === null || typeof data !== "object") return data;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, mapStrings(value, change)])) as T;
}

function secretSpans(text: string): Span[] {
  return [...findSecrets(text), ...findPrivateKeys(text), ...(text.includes("\n") ? findWrapped(text) : [])];
}

function applyMasks(text: string, spans: Span[]): string {
  let result = "";
  let done = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (start >= done) result += text.slice(done, start) + MASK;
    done = Math.max(done, end);
  }
  return result + text.slice(done);
}

/** Looks for secrets in the text without its colour codes, and maps them back onto the pieces between the codes. */
function spansThroughColour(text: string): Span[] {
  const pieces: Span[] = [];
  let from = 0;
  for (const code of text.matchAll(/\x1b\[[\d;:]*m/g)) {
    pieces.push([from, code.index]);
    from = code.index + code[0].length;
  }
  pieces.push([from, text.length]);
  return onPieces(pieces, secretSpans(joinPieces(text, pieces)));
}

function joinPieces(text: string, pieces: readonly Span[]): string {
  return pieces.map((piece) => text.slice(...piece)).join("");
}

/** Turns spans of the joined pieces into spans of the text that the pieces came from. */
function onPieces(pieces: readonly Span[], spans: Span[]): Span[] {
  const mapped: Span[] = [];
  let first = 0;
  let firstOffset = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    for (let index = first, offset = firstOffset; offset < end; index++) {
      const piece = pieces[index];
      if (!piece) break;
      const length = piece[1] - piece[0];
      if (offset + length <= start) [first, firstOffset] = [index + 1, offset + length];
      else if (length > 0)
        mapped.push([piece[0] + Math.max(0, start - offset), piece[0] + Math.min(length, end - offset)]);
      offset += length;
    }
  }
  return mapped;
}

const MARGIN = new Set(" \t\r│┃║▌▏⎿");
const MIN_WRAP_COLUMNS = 16;
const MAX_WRAP_COLUMNS = 1000;
const MAX_WRAPPED_LINES = 100;

interface Row {
  /** The row's text without indentation and borders. */
  body: Span;
  /** The column at which that text ends. */
  width: number;
}

/** Secrets that run over the end of a line. A line counts as wrapped when it is no shorter than the next. */
function findWrapped(text: string): Span[] {
  const rows = rowsOf(text);
  const spans: Span[] = [];
  for (const [index, row] of rows.entries()) {
    const next = rows[index + 1];
    if (!next || !wrapsInto(row, next)) continue;
    const head = text.slice(...row.body);
    if (!SECRET_HINT.test(head + text.slice(next.body[0], Math.min(next.body[1], next.body[0] + 16)))) continue;
    const pieces = [row.body, ...continuation(text, rows, index)];
    const tail = joinPieces(text, pieces.slice(1));
    const crossing = findSecrets(head + tail).filter(([start, end]) => start <= head.length && end > head.length);
    const complete = (): boolean => findSecrets(head).some(([, end]) => end === head.length) || /[=:]$/.test(head);
    if (crossing.length > 0 && !(startsAfresh(tail) && complete())) spans.push(...onPieces(pieces, crossing));
    // A word wrap puts the value alone on the next line.
    if (/(?:bearer|basic|[=:])$/i.test(head) && !startsAfresh(tail)) {
      const alone = findSecrets(`${head} ${tail}`).filter(([start]) => start === head.length + 1);
      spans.push(
        ...onPieces(
          pieces,
          alone.map(([start, end]) => [start - 1, end - 1]),
        ),
      );
    }
  }
  return spans;
}

function wrapsInto(row: Row, next: Row): boolean {
  return (
    row.width >= MIN_WRAP_COLUMNS &&
    row.width <= MAX_WRAP_COLUMNS &&
    next.body[1] > next.body[0] &&
    firstFits(row, next)
  );
}

/** The next row may be a little wider: wide characters take two columns, and a word wrap leaves a ragged edge. */
function firstFits(row: Row, next: Row): boolean {
  return next.width <= MAX_WRAP_COLUMNS && row.width * 2 >= next.width;
}

/** The rows that carry on from row `index`: each further one only after a row that is a single unbroken word. */
function continuation(text: string, rows: readonly Row[], index: number): Span[] {
  const pieces: Span[] = [];
  const fullWidth = rows[index]?.width ?? 0;
  for (let at = index + 1; at <= index + MAX_WRAPPED_LINES; at++) {
    const row = rows[at];
    if (!row || row.width > MAX_WRAP_COLUMNS) break;
    const body = text.slice(...row.body);
    if (body === "" || (pieces.length > 0 && startsAfresh(body))) break;
    pieces.push(row.body);
    if (row.width < fullWidth - 2 || /\s/.test(body)) break;
  }
  return pieces;
}

/** A plain word, a path, a flag, a prompt, an assignment or a mask is the start of something else, not a secret's rest. */
function startsAfresh(text: string): boolean {
  return /^(?:[A-Za-z][a-z]{0,11}[.,:]?(?:\s|$)|[\w.-]{1,64}(?:=[^=\s]|:\s|:$|=\s*$(?<=[A-Z_]{4}=))|(?:\.{0,2}|~)\/[a-z]|--?[a-z]+(?:\s|$)|\d{1,4}[.):]?\s|[^\w+/=.-]|[+-]\s)/.test(
    text,
  );
}

function rowsOf(text: string): Row[] {
  const rows: Row[] = [];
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
