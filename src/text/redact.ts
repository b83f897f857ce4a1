import { clip, oneLine } from "./format.js";
import { findSecrets, MASK } from "./secrets/patterns.js";
import { findPrivateKeys } from "./secrets/private-keys.js";
import { findQrRows } from "./secrets/qr-code.js";
import { joinPieces, onPieces, type Span } from "./secrets/spans.js";
import { findWrapped } from "./secrets/wrapped.js";

/** Masks secrets, also where a terminal wrapped or coloured them. Line breaks and colour codes stay in place. */
export function redact(text: string): string {
  if (text.length < 8) return text;
  return applyMasks(text, text.includes("\x1b[") ? spansThroughColour(text) : secretSpans(text));
}

/** One masked line of at most `maxChars`. The mask comes first, since a secret that was cut would not be recognised. */
export function redactedLine(text: string, maxChars: number): string {
  return clip(oneLine(redact(text)), maxChars);
}

/** Masks consecutive lines together, so that a secret which runs over several is found. No line may hold a newline. */
export function redactLines(lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : redact(lines.join("\n")).split("\n");
}

/** Masks a process's arguments together, so that the value after `--password` is found. */
export function redactArguments(argv: readonly string[]): string[] {
  const words = argv.map((arg) => (/\s/.test(arg) && !/['=]|^-/.test(arg) ? `'${arg}'` : arg));
  const spans = findSecrets(words.join(" "));
  let next = 0;
  return argv.map((arg, at) => {
    const word = words[at] ?? arg;
    const start = next + (word === arg ? 0 : 1);
    next += word.length + 1;
    const own = spans.map(([from, to]): Span => [Math.max(from - start, 0), Math.min(to - start, arg.length)]);
    return redact(
      applyMasks(
        arg,
        own.filter(([from, to]) => from < to),
      ),
    );
  });
}

/**
 * Whether the masks in a command hide anything but plain values. What looks like a quoted secret can be a command
 * between two strings, and what looks like the rest of a wrapped secret can be the next command.
 */
export function masksShellSyntax(command: string): boolean {
  const firstQuote = command.search(/['"]/);
  return secretSpans(command).some(([start, end]) => {
    const hidden = command.slice(start, end);
    // Spaces are part of the value for certain only after the first quote, which cannot be a closing one.
    const splits = /\s/.test(hidden) && firstQuote !== start - 1;
    const startsCommand = /(?:^|[\n;&|(`])[ \t]*$/.test(command.slice(Math.max(0, start - 200), start));
    return splits || startsCommand || /[;&|`<>*'"]|\$[({A-Za-z_]|\.\.|^[~/]/.test(hidden);
  });
}

/** A copy of plain data with `change` applied to every string value. */
export function mapStrings<T>(data: T, change: (text: string) => string): T {
  if (typeof data === "string") return change(data) as T;
  if (Array.isArray(data)) return data.map((item) => mapStrings(item, change)) as T;
  if (data === null || typeof data !== "object") return data;
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, mapStrings(value, change)])) as T;
}

/** Where the secrets are in a text without colour codes. The spans may overlap. */
export function secretSpans(text: string): Span[] {
  const wrapped = text.includes("\n") ? findWrapped(text) : [];
  return [...findSecrets(text), ...findPrivateKeys(text), ...wrapped, ...findQrRows(text)];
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
