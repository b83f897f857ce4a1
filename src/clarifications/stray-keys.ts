// Keys that the protocol does not have, or not in that place. A second line or a comma can turn part of a text into one.
import { isObject } from "../text/json.js";

/** One mapping of a file, and the keys that belong in it. */
export interface Mapping {
  fields: unknown;
  known: readonly string[];
}

/** Where a key belongs whose loss would change what a response means. */
export const RESPONSE_HOMES: readonly [RegExp, string][] = [
  [/^resume(?:[_ -]?si[agnl]+)?$/i, "must be spelt resume_signal, at the start of its line"],
  [/^(?:answer|question_id)$/, "must line up with the other keys of its item"],
];

/** Why the file cannot be taken at its word, if a stray key is to blame. */
export function doubtAbout(mappings: readonly Mapping[], homes: typeof RESPONSE_HOMES = []): string | undefined {
  for (const [key, value] of mappings.flatMap(strayIn)) {
    const name = JSON.stringify(key);
    if (value === null)
      return `${name} stands after a comma in braces, which cuts the text there. Put the text in quotes.`;
    const home = homes.find(([pattern]) => pattern.test(key))?.[1];
    if (home) return `the key ${name} ${home}.`;
  }
  return undefined;
}

/** A text with the stray keys of a mapping as lines after it, so that they reach the reader. */
export function withStray(text: string | undefined, mapping: Mapping): string | undefined {
  const lines = strayIn(mapping).map(([key, value]) =>
    value === null ? key : `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`.trim(),
  );
  return lines.length > 0 ? [text, ...lines].filter(Boolean).join("\n") : text;
}

function strayIn({ fields, known }: Mapping): [string, unknown][] {
  return isObject(fields) ? Object.entries(fields).filter(([key]) => !known.includes(key)) : [];
}
