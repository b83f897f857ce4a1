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
import { NumberList } from "./number-list.js";

/** The usual constants of BM25. */
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;
const NO_TERM = -1;

export interface RankingScope {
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
  /** For each hit: the index of its item. */
  readonly #indexes = new NumberList();
  /** For each hit in turn: the number of each term that it holds with its occurrences, and then `NO_TERM`. */
  readonly #counts = new NumberList();
  #allItems = 0;
  #allBytes = 0;

  constructor(
    terms: readonly string[],
    private readonly scope: RankingScope,
  ) {
    this.#needles = terms.map(toBytes);
    this.#holding = terms.map(() => 0);
  }

  add(session: Session, conversation: Conversation): void {
    const { folded: bytes, rows } = conversation;
    const folded = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
    const { anyTerm, inherited, sinceMs } = this.scope;
    const items = rows.length / ROW_LENGTH;
    this.#allItems += items;
    this.#allBytes += folded.length;
    const found = this.#needles.map((needle, term) => this.#occurrences(folded, rows, needle, term));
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
      for (let term = 0; term < found.length; term++) {
        const count = found[term]?.[index];
        if (!count) continue;
        this.#counts.push(term);
        this.#counts.push(count);
      }
      this.#counts.push(NO_TERM);
    }
  }

  /** The best hits, the newer first among equals, and how many there are in all. Only those that can win are sorted. */
  best(limit: number): { hits: Hit[]; total: number } {
    const { scores, times, identities } = this.#weigh();
    const total = scores.length - dropRepeats(identities, scores);
    const hits = leaders(scores, times, Math.min(limit, total)).flatMap((hit) => {
      const source = this.#sources.findLast(({ firstHit }) => firstHit <= hit);
      const index = this.#indexes.at(hit);
      return source ? { session: source.session, index, bytes: bytesOf(source.rows, index) } : [];
    });
    return { hits, total };
  }

  #weigh(): Record<"scores" | "times" | "identities", Float64Array> {
    const rarity = this.#holding.map((count) => Math.log(1 + this.#allItems / (count + 0.5)));
    const size = this.#indexes.length;
    const [scores, times, identities] = [new Float64Array(size), new Float64Array(size), new Float64Array(size)];
    let next = 0;
    for (const [at, { rows, firstHit }] of this.#sources.entries()) {
      const endHit = this.#sources[at + 1]?.firstHit ?? size;
      for (let hit = firstHit; hit < endHit; hit++) {
        const index = this.#indexes.at(hit);
        const row = index * ROW_LENGTH;
        const length = 1 - LENGTH_EFFECT + (LENGTH_EFFECT * bytesOf(rows, index) * this.#allItems) / this.#allBytes;
        let [sum, held] = [0, 0];
        for (let term = this.#counts.at(next++); term !== NO_TERM; term = this.#counts.at(next++)) {
          const count = this.#counts.at(next++);
          sum += ((rarity[term] ?? 0) * count) / (count + SATURATION * length);
          held++;
        }
        // Holding more of the terms counts for more than holding one of them often.
        scores[hit] = sum * Math.sqrt(held) * (rows[row + BOOST] ?? 1);
        times[hit] = rows[row + TIME] ?? 0;
        identities[hit] = rows[row + IDENTITY] ?? 0;
      }
    }
    return { scores, times, identities };
  }

  /** By the index of each item; empty when there are none. One inside a longer word counts for less. */
  #occurrences(folded: string, rows: Float64Array, needle: string, term: number): number[] {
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
