import type { Span } from "./spans.js";

const KEY_START = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const KEY_END = /-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
const MAX_KEY_CHARS = 16_384;

/** The bodies of private keys, line by line, also when the first or last line has scrolled out of view. */
export function findPrivateKeys(text: string): Span[] {
  if (!text.includes("PRIVATE KEY")) return [];
  const starts = [...text.matchAll(KEY_START)].map((match) => ({ at: match.index + match[0].length, opens: true }));
  const ends = [...text.matchAll(KEY_END)].map((match) => ({ at: match.index, opens: false }));
  const marks = [...starts, ...ends].sort((a, b) => a.at - b.at);
  return marks.flatMap(({ at, opens }, index) => {
    const before = marks[index - 1];
    const after = marks[index + 1];
    if (opens)
      return base64Runs(text, at, Math.min(after?.at ?? text.length, at + MAX_KEY_CHARS), after?.opens === false);
    return before?.opens ? [] : base64Runs(text, Math.max(before?.at ?? 0, at - MAX_KEY_CHARS), at, false);
  });
}

/** Long runs of base64; between both ends of a key, also the short rest of a line that follows such a run. */
function base64Runs(text: string, from: number, to: number, closed: boolean): Span[] {
  const spans: Span[] = [];
  for (const { 0: run, index } of text.slice(from, to).matchAll(/(?<!\\)[A-Za-z0-9+/=]+/g)) {
    const start = from + index;
    const long = run.length >= (closed ? 16 : 32) && /[A-Z]/.test(run);
    const follows = closed && start - (spans.at(-1)?.[1] ?? Number.NEGATIVE_INFINITY) < 200 && run !== "REDACTED";
    if (long || (follows && /[A-Za-z=]/.test(run))) spans.push([start, start + run.length]);
  }
  return spans;
}
