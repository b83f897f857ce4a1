import { secretSpans } from "../../text/redact.js";
import type { Span } from "../../text/secrets/spans.js";

export const MASK_CHARACTER = "*";

/** Text that must not be shared: a secret that was found, or a string that the user named. */
export interface PrivateText {
  kind: "secret" | "named string";
  text: string;
}

/** A secret this long is also recognised by any stretch of it, where it was cut short or is still being typed. */
const LONG_SECRET_CHARS = 20;
const STRETCH_CHARS = 8;
/** A shorter secret is masked only where it was found, since elsewhere the same characters mean something else. */
const MIN_SECRET_CHARS = 6;
/** Blanks and borders, which a line break puts into a text. */
const MARGIN = String.raw`\s\u2500-\u259f⎿`;
const MARGINS = new RegExp(`[${MARGIN}]+`, "g");
const NOT_MARGINS = new RegExp(`[^${MARGIN}]+`, "g");
const BREAK = `(?:[${MARGIN}]{0,400}\\n[${MARGIN}]{0,400})?`;

/** The private texts of a recording, and where they stand in any text, however they are wrapped. */
export class PrivateTexts {
  readonly all: PrivateText[] = [];
  private readonly seen = new Set<string>();
  private readonly wholes: [RegExp, PrivateText][] = [];
  private readonly stretches = new Map<string, PrivateText>();

  constructor(named: readonly string[]) {
    for (const text of named) this.add({ kind: "named string", text: text.trim() });
  }

  /** Finds the secrets in a text by their form, and remembers them. What is masked already is none. */
  discover(text: string): [Span, PrivateText][] {
    const joined: [number, number][] = [];
    for (const [start, end] of secretSpans(text).sort((a, b) => a[0] - b[0])) {
      const last = joined.at(-1);
      if (last && isMargin(text.slice(last[1], start))) last[1] = Math.max(last[1], end);
      else joined.push([start, end]);
    }
    return joined.flatMap((span): [Span, PrivateText][] => {
      const found: PrivateText = { kind: "secret", text: text.slice(...span).replace(MARGINS, "") };
      // What follows a mask that fills its row only looks like the rest of a secret.
      if (found.text === "" || found.text.startsWith(MASK_CHARACTER.repeat(3)) || /^\*+$/.test(found.text)) return [];
      if (found.text.length >= MIN_SECRET_CHARS) this.add(found);
      return [[span, found]];
    });
  }

  /** Where the remembered texts, or stretches of the long ones, stand in a text. */
  locate(text: string): [Span, PrivateText][] {
    const found: [Span, PrivateText][] = [];
    for (const [pattern, owner] of this.wholes)
      for (const { index, 0: match } of text.matchAll(pattern)) found.push([[index, index + match.length], owner]);
    if (this.stretches.size === 0) return found;
    const squashed = text.replace(MARGINS, "");
    let offsets: number[] | undefined;
    for (let at = 0; at + STRETCH_CHARS <= squashed.length; at++) {
      const owner = this.stretches.get(squashed.slice(at, at + STRETCH_CHARS));
      if (!owner) continue;
      offsets ??= [...text.matchAll(NOT_MARGINS)].flatMap(({ index, 0: run }) =>
        Array.from({ length: run.length }, (_, n) => index + n),
      );
      found.push([[offsets[at] ?? 0, (offsets[at + STRETCH_CHARS - 1] ?? 0) + 1], owner]);
    }
    return found;
  }

  /** Masks the remembered texts in a title, a label or a transcript. Blanks and line breaks stay. */
  mask(text: string): string {
    const found = this.locate(text);
    if (found.length === 0) return text;
    const units = text.split("");
    for (const [[start, end]] of found)
      for (let at = start; at < end; at++) if (units[at]?.trim()) units[at] = MASK_CHARACTER;
    return units.join("");
  }

  private add(entry: PrivateText): void {
    const { kind, text } = entry;
    if (this.seen.has(text)) return;
    this.seen.add(text);
    this.all.push(entry);
    if (text.length >= LONG_SECRET_CHARS) {
      for (let at = 0; at + STRETCH_CHARS <= text.length; at++) {
        const stretch = text.slice(at, at + STRETCH_CHARS);
        // A named string may hold everyday words, which must not be masked everywhere.
        const isTelling = kind === "secret" || /\d|[a-z][A-Z]|[A-Z]{2}[a-z]/.test(stretch);
        if (isTelling && !stretch.includes(MASK_CHARACTER.repeat(3))) this.stretches.set(stretch, entry);
      }
      if (kind === "secret") return;
    }
    const words = text
      .split(/\s+/)
      .map((word) => Array.from(word, (each) => each.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&")).join(BREAK));
    this.wholes.push([new RegExp(words.join(`[${MARGIN}]{1,800}`), kind === "secret" ? "g" : "gi"), entry]);
  }
}

export function isMargin(text: string): boolean {
  return text.replace(MARGINS, "") === "";
}
