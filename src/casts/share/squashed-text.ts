import type { Span } from "../../text/secrets/spans.js";

export const MASK_CHARACTER = "*";

/** Blanks and borders, which a line break puts into a text. */
const MARGINS = /[\s\u2500-\u259f⎿]+/g;
/** A mask counts, since it may stand for the rest of a word. */
const IN_WORD = /[a-z\d*\u00df-\u052f]/;
const MAX_LEAD_CHARS = 12;

export function withoutMargins(text: string): string {
  return text.replace(MARGINS, "");
}

export function isMargin(text: string): boolean {
  return withoutMargins(text) === "";
}

/** A text in lower case and without blanks or borders, which reads the same however it was wrapped. */
export class SquashedText {
  readonly letters: string;
  /** Where each letter stands in the text. */
  private readonly offsets: number[] = [];

  constructor(private readonly text: string) {
    // The lower case of İ is two units long, and that of Σ depends on its place in a word.
    this.letters = withoutMargins(text).replaceAll("İ", "i").toLowerCase().replaceAll("ς", "σ");
    let at = 0;
    for (const { index, 0: margin } of `${text} `.matchAll(MARGINS)) {
      while (at < index) this.offsets.push(at++);
      at += margin.length;
    }
  }

  slice(at: number, length: number): string {
    return this.letters.slice(at, at + length);
  }

  /** Where some letters stand in the text. */
  span(at: number, length: number): Span {
    return [this.offsets[at] ?? 0, (this.offsets[at + length - 1] ?? 0) + 1];
  }

  /** Whether a word begins or ends just before this letter. */
  hasWordEdge(at: number): boolean {
    const inWord = (index: number): boolean => IN_WORD.test(this.letters.charAt(index));
    return !inWord(at - 1) || !inWord(at) || this.gapBefore(at) !== "";
  }

  hasEllipsisAt(at: number): boolean {
    return /^(?:…|\.\.)/.test(this.slice(at, 2));
  }

  hasEllipsisBefore(at: number): boolean {
    return /(?:…|\.\.)$/.test(this.letters.slice(Math.max(0, at - 2), at));
  }

  /** Whether some letters have their spaces where `other` has them from `offset` on. A line may break anywhere. */
  isSpacedLike(at: number, length: number, other: SquashedText, offset: number): boolean {
    for (let next = 1; next < length; next++) {
      const gap = this.gapBefore(at + next);
      if ((gap === "") !== (other.gapBefore(offset + next) === "") && !gap.includes("\n")) return false;
    }
    return true;
  }

  /** What leads up to a letter: the word before it, and also a line break if it starts its line. */
  leadsOf(at: number): string[] {
    let from = Math.max(0, at - 1);
    while (from > 0 && at - from < MAX_LEAD_CHARS && this.gapBefore(from) === "") from--;
    const word = this.letters.slice(from, at);
    return at === 0 || this.gapBefore(at).includes("\n") ? [word, "\n"] : [word];
  }

  private gapBefore(at: number): string {
    return this.text.slice((this.offsets[at - 1] ?? -1) + 1, this.offsets[at]);
  }
}
