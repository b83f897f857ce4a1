import { secretSpans } from "../../text/redact.js";
import type { Span } from "../../text/secrets/spans.js";
import { isMargin, MASK_CHARACTER, SquashedText, withoutMargins } from "./squashed-text.js";
import { type Start, TypedStarts } from "./typed-starts.js";

/** Text that must not be shared: a secret that was found, or a string that the user named. */
export interface PrivateText {
  kind: "secret" | "named string";
  text: string;
}

export type Occurrence = [Span, PrivateText];
type StartOccurrence = Start & { occurrence: Occurrence };

/** A secret this long is also recognised by any stretch of it. */
const LONG_SECRET_CHARS = 20;
const STRETCH_CHARS = 8;
/** A shorter secret is masked only where it was found, since elsewhere the same characters mean something else. */
const MIN_SECRET_CHARS = 6;
const MIN_CUT_CHARS = 3;
/** A shorter match must have its spaces in the right places, or "acme" would be found in "mac menu". */
const ANY_SPACING_CHARS = 12;

/** A part of a private text, which begins at `offset` of its squashed form. */
interface PrivatePart {
  owner: PrivateText;
  squashed: SquashedText;
  offset: number;
}

/**
 * The private texts of a recording, and where they or their parts stand in any text, in any case and however they are
 * wrapped. They are looked up in tables, so a search takes no longer when there are more of them.
 */
export class PrivateTexts {
  readonly all: PrivateText[] = [];
  readonly typed = new TypedStarts();
  private readonly seen = new Set<string>();
  private readonly wholes = new Map<string, PrivatePart[]>();
  /** Every start of a secret and every part of a named string, so a match can be extended one character at a time. */
  private readonly parts = new Map<string, PrivatePart>();
  private readonly stretches = new Map<string, PrivateText>();

  constructor(named: readonly string[]) {
    for (const text of named) this.add({ kind: "named string", text: text.trim() });
  }

  /** Finds the secrets in a text by their form, and remembers them. What is masked already is none. */
  discover(text: string): Occurrence[] {
    const joined: [number, number][] = [];
    for (const [start, end] of secretSpans(text).sort((a, b) => a[0] - b[0])) {
      const last = joined.at(-1);
      if (last && isMargin(text.slice(last[1], start))) last[1] = Math.max(last[1], end);
      else joined.push([start, end]);
    }
    return joined.flatMap((span): Occurrence[] => {
      const found: PrivateText = { kind: "secret", text: withoutMargins(text.slice(...span)) };
      // What follows a mask that fills its row only looks like the rest of a secret.
      if (found.text === "" || found.text.startsWith(MASK_CHARACTER.repeat(3)) || /^\*+$/.test(found.text)) return [];
      if (found.text.length >= MIN_SECRET_CHARS) this.add(found);
      return [[span, found]];
    });
  }

  /** What is private for certain, and the starts of private texts, some of which may be ordinary words. */
  search(text: string): { found: Occurrence[]; starts: StartOccurrence[] } {
    const view = new SquashedText(text);
    const found: Occurrence[] = [];
    const starts: StartOccurrence[] = [];
    let secretEnd = 0;
    for (let at = 0; at < view.letters.length; at++) {
      const stretchOwner = at >= secretEnd && this.stretches.get(view.slice(at, STRETCH_CHARS));
      if (stretchOwner) {
        const span = view.span(at, STRETCH_CHARS);
        found.push([span, stretchOwner]);
        // A secret that repeats itself could seem to go on into the next line.
        const isLast = stretchOwner.text.endsWith(text.slice(...span)) && isMargin(text.charAt(span[1]));
        if (isLast) secretEnd = at + STRETCH_CHARS;
      }
      const { part, length, wholes } = this.longestPart(view, at);
      found.push(...wholes);
      if (!part) continue;
      const isTelling = tellsByItself(view, at, length, part);
      if (isTelling) found.push([view.span(at, length), part.owner]);
      if (part.offset > 0 || !view.hasWordEdge(at)) continue;
      const isLong = length >= STRETCH_CHARS && Boolean(stretchOwner);
      starts.push({
        occurrence: [view.span(at, length), part.owner],
        letters: view.slice(at, length),
        leads: view.leadsOf(at),
        endsWord: view.hasWordEdge(at + length),
        isCertain: isTelling || isLong || wholes.length > 0,
      });
    }
    return { found, starts };
  }

  /** Everything in a text that has to be masked. */
  locate(text: string): Occurrence[] {
    if (this.all.length === 0) return [];
    const { found, starts } = this.search(text);
    return [...found, ...starts.filter((start) => this.typed.has(start)).map(({ occurrence }) => occurrence)];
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

  /** The longest part that begins at a place in a view, and the whole texts that begin there. */
  private longestPart(view: SquashedText, at: number) {
    const match = { part: undefined as PrivatePart | undefined, length: 0, wholes: [] as Occurrence[] };
    for (let length = 1; at + length <= view.letters.length; length++) {
      const letters = view.slice(at, length);
      const part = this.parts.get(letters);
      if (!part) break;
      const fits = ({ squashed, offset }: PrivatePart): boolean =>
        length >= ANY_SPACING_CHARS || view.isSpacedLike(at, length, squashed, offset);
      if (fits(part)) [match.part, match.length] = [part, length];
      for (const whole of this.wholes.get(letters) ?? [])
        if (fits(whole)) match.wholes.push([view.span(at, length), whole.owner]);
    }
    return match;
  }

  private add(owner: PrivateText): void {
    const { kind, text } = owner;
    if (this.seen.has(text)) return;
    this.seen.add(text);
    this.all.push(owner);
    const squashed = new SquashedText(text);
    const { length } = squashed.letters;
    const isSecret = kind === "secret";
    if (length >= LONG_SECRET_CHARS) this.addStretches(owner, squashed);
    const indexed = isSecret ? Math.min(length, LONG_SECRET_CHARS) : length;
    for (let offset = 0; offset < (isSecret ? 1 : length); offset++) {
      const part = { owner, squashed, offset };
      for (let size = 1; offset + size <= indexed; size++) {
        const letters = squashed.slice(offset, size);
        if (offset === 0 || !this.parts.has(letters)) this.parts.set(letters, part);
      }
    }
    const alike = this.wholes.get(squashed.letters) ?? [];
    if (indexed === length) this.wholes.set(squashed.letters, [...alike, { owner, squashed, offset: 0 }]);
  }

  private addStretches(owner: PrivateText, squashed: SquashedText): void {
    const cased = withoutMargins(owner.text);
    for (let at = 0; at + STRETCH_CHARS <= cased.length; at++) {
      const stretch = cased.slice(at, at + STRETCH_CHARS);
      // A named string may hold everyday words, which must not be masked everywhere.
      const isRandom =
        owner.kind === "secret" || (!/\s/.test(owner.text) && /\d|[a-z][A-Z]|[A-Z]{2}[a-z]/.test(stretch));
      if (isRandom && !stretch.includes(MASK_CHARACTER.repeat(3)))
        this.stretches.set(squashed.slice(at, STRETCH_CHARS), owner);
    }
  }
}

/** A part gives its text away when an ellipsis stands for the rest, or when it is a long start or half of a name. */
function tellsByItself(
  view: SquashedText,
  at: number,
  length: number,
  { owner, squashed, offset }: PrivatePart,
): boolean {
  const total = squashed.letters.length;
  if (length < MIN_CUT_CHARS || length === total) return false;
  if (owner.kind === "named string" && length >= STRETCH_CHARS && (offset === 0 || length * 2 >= total)) return true;
  const opens = offset === 0 ? view.hasWordEdge(at) : view.hasEllipsisBefore(at);
  return opens && (squashed.letters.endsWith(view.slice(at, length)) ? offset > 0 : view.hasEllipsisAt(at + length));
}
