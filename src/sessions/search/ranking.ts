import type { Session } from "../model.js";
import {
  BOOST,
  type Conversation,
  EDIT,
  END,
  FLAGS,
  IDENTITY,
  INHERITED,
  ROW_LENGTH,
  TIME,
  toBytes,
} from "./conversation.js";
import { dropRepeats, leaders } from "./leaders.js";

/** The usual constants of BM25. */
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;

export interface Scope {
  sinceMs: number;
  /** Whether to take the history that a fork copied from another session. */
  inherited: boolean;
  /** One term is enough for a hit. The terms are then stems, which must start a word. */
  anyTerm?: boolean;
}

export interface Hit {
  session: Session;
  /** Its place among the session's searchable steps. */
  index: number;
  bytes: number;
}

/**
 * Collects the items that hold the terms, and ranks them once it is known how rare each term is.
 * A common word has tens of thousands of hits, so they are kept in flat lists and not as an object each.
 */
export class Ranking {
  readonly #needles: string[];
  /** For each term, how many items hold it. */
  readonly #holding: number[];
  readonly #sources: { session: Session; rows: Float64Array; firstHit: number }[] = [];
  /** For each hit: the index of its item, and where its terms start in `#counts`. */
  readonly #indexes: number[] = [];
  readonly #starts: number[] = [];
  /** For each term that a hit holds: the term's number, then its occurrences. */
  readonly #counts: number[] = [];
  #allItems = 0;
  #allBytes = 0;

  constructor(
    terms: readonly string[],
    private readonly scope: Scope,
  ) {
    this.#needles = terms.map(toBytes);
    this.#holding = terms.map(() => 0);
  }

  add(session: Session, conversation: Conversation): void {
    const { folded, rows } = conversation;
    const { anyTerm, inherited, sinceMs } = this.scope;
    const items = rows.length / ROW_LENGTH;
    this.#allItems += items;
    this.#allBytes += folded.length;
    const found = this.#needles.map((needle, term) => this.#occurrences(conversation, needle, term));
    const needed = anyTerm ? 1 : found.length;
    if (found.filter((counts) => counts.length > 0).length < needed) return;
    this.#sources.push({ session, rows, firstHit: this.#indexes.length });
    const unwanted = (inherited ? 0 : INHERITED) | (anyTerm ? 0 : EDIT);
    for (let index = 0; index < items; index++) {
      let held = 0;
      for (const counts of found) if (index < counts.length && counts[index]) held++;
      const row = index * ROW_LENGTH;
      if (held < needed || (rows[row + TIME] ?? 0) < sinceMs || (rows[row + FLAGS] ?? 0) & unwanted) continue;
      this.#indexes.push(index);
      this.#starts.push(this.#counts.length);
      for (let term = 0; term < found.length; term++) {
        const count = found[term]?.[index];
        if (count) this.#counts.push(term, count);
      }
    }
  }

  /** The best hits, the newer first among equals, and how many there are in all. Only those that can win are sorted. */
  best(limit: number): { hits: Hit[]; total: number } {
    const { scores, times, identities } = this.#weigh();
    const total = scores.length - dropRepeats(identities, scores);
    const hits = leaders(scores, times, Math.min(limit, total)).flatMap((hit) => {
      const source = this.#sources.findLast(({ firstHit }) => firstHit <= hit);
      const index = this.#indexes[hit] ?? 0;
      return source ? { session: source.session, index, bytes: bytesOf(source.rows, index) } : [];
    });
    return { hits, total };
  }

  #weigh(): Record<"scores" | "times" | "identities", Float64Array> {
    const rarity = this.#holding.map((count) => Math.log(1 + this.#allItems / (count + 0.5)));
    const size = this.#indexes.length;
    const [scores, times, identities] = [new Float64Array(size), new Float64Array(size), new Float64Array(size)];
    for (const [at, { rows, firstHit }] of this.#sources.entries()) {
      const endHit = this.#sources[at + 1]?.firstHit ?? size;
      for (let hit = firstHit; hit < endHit; hit++) {
        const index = this.#indexes[hit] ?? 0;
        const row = index * ROW_LENGTH;
        scores[hit] = this.#score(hit, bytesOf(rows, index), rarity) * (rows[row + BOOST] ?? 1);
        times[hit] = rows[row + TIME] ?? 0;
        identities[hit] = rows[row + IDENTITY] ?? 0;
      }
    }
    return { scores, times, identities };
  }

  /** Holding more of the terms counts for more than holding one of them often. */
  #score(hit: number, bytes: number, rarity: readonly number[]): number {
    const length = 1 - LENGTH_EFFECT + (LENGTH_EFFECT * bytes * this.#allItems) / this.#allBytes;
    const [start, end] = [this.#starts[hit] ?? 0, this.#starts[hit + 1] ?? this.#counts.length];
    let sum = 0;
    for (let at = start; at < end; at += 2) {
      const count = this.#counts[at + 1] ?? 0;
      sum += ((rarity[this.#counts[at] ?? 0] ?? 0) * count) / (count + SATURATION * length);
    }
    return sum * Math.sqrt((end - start) / 2);
  }

  /** By the index of each item; empty when there are none. One inside a longer word counts for less. */
  #occurrences({ folded, rows }: Conversation, needle: string, term: number): number[] {
    let at = folded.indexOf(needle);
    const counts = at < 0 ? [] : new Array<number>(rows.length / ROW_LENGTH).fill(0);
    const { anyTerm } = this.scope;
    const startsWithLetter = isLetter(needle, 0);
    for (let index = 0; at >= 0; at = folded.indexOf(needle, at + needle.length)) {
      const inside = startsWithLetter && isLetter(folded, at - 1);
      if (inside && anyTerm) continue;
      while ((rows[index * ROW_LENGTH + END] ?? Number.POSITIVE_INFINITY) <= at) index++;
      if (counts[index] === 0) this.#holding[term] = (this.#holding[term] ?? 0) + 1;
      counts[index] =
        (counts[index] ?? 0) + (inside ? 0.1 : !anyTerm && isLetter(folded, at + needle.length) ? 0.6 : 1);
    }
    return counts;
  }
}

function bytesOf(rows: Float64Array, index: number): number {
  return (rows[index * ROW_LENGTH + END] ?? 0) - (index > 0 ? (rows[(index - 1) * ROW_LENGTH + END] ?? 0) : 0);
}

function isLetter(text: string, at: number): boolean {
  const code = at >= 0 && at < text.length ? text.charCodeAt(at) : 0;
  return code >= 97 && code <= 122;
}
