import type { Message, Session } from "../model.js";
import { type Conversation, toBytes } from "./conversation.js";

/** The usual constants of BM25. */
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;

export interface Scope {
  sinceMs: number;
  /** Whether to take the history that a fork copied from another session. */
  inherited: boolean;
}

interface Hit {
  session: Session;
  message: Message;
}

/**
 * Collects the messages that hold every term, and ranks them once it is known how rare each term is.
 * A common word has tens of thousands of hits, so they are kept in flat lists and not as an object each.
 */
export class Ranking {
  readonly #needles: string[];
  /** For each term, how many messages hold it. */
  readonly #holding: number[];
  readonly #sources: { session: Session; conversation: Conversation; firstHit: number }[] = [];
  /** For each hit: the index of its message. */
  readonly #indexes: number[] = [];
  /** For each hit and term in turn: its occurrences. */
  readonly #counts: number[] = [];
  #allMessages = 0;
  #allBytes = 0;

  constructor(
    terms: readonly string[],
    private readonly scope: Scope,
  ) {
    this.#needles = terms.map(toBytes);
    this.#holding = terms.map(() => 0);
  }

  add(session: Session, conversation: Conversation): void {
    const { folded, times, inherited } = conversation;
    this.#allMessages += times.length;
    this.#allBytes += folded.length;
    const found = this.#needles.map((needle, term) => this.#occurrences(conversation, needle, term));
    if (found.some((counts) => counts.length === 0)) return;
    this.#sources.push({ session, conversation, firstHit: this.#indexes.length });
    for (let index = 0; index < times.length; index++) {
      if (!holdsAll(found, index) || (times[index] ?? 0) < this.scope.sinceMs) continue;
      if (inherited[index] && !this.scope.inherited) continue;
      this.#indexes.push(index);
      for (const counts of found) this.#counts.push(counts[index] ?? 0);
    }
  }

  /** The best hits, the newer first among equals, and how many there are in all. Only those that can win are sorted. */
  best(limit: number): { hits: Hit[]; total: number } {
    const { scores, times, identities } = this.#weigh();
    const total = scores.length - dropRepeats(identities, scores);
    const leading = leaders(scores, times, Math.min(limit, total));
    const hits = leading.flatMap((hit) => {
      const source = this.#sources.findLast(({ firstHit }) => firstHit <= hit);
      const message = source?.conversation.messages[this.#indexes[hit] ?? 0];
      return source && message ? { session: source.session, message } : [];
    });
    return { hits, total };
  }

  #weigh(): Record<"scores" | "times" | "identities", Float64Array> {
    const rarity = this.#holding.map((count) => Math.log(1 + this.#allMessages / (count + 0.5)));
    const size = this.#indexes.length;
    const [scores, times, identities] = [new Float64Array(size), new Float64Array(size), new Float64Array(size)];
    for (const [at, { conversation, firstHit }] of this.#sources.entries()) {
      const { ends, boosts } = conversation;
      const endHit = this.#sources[at + 1]?.firstHit ?? size;
      for (let hit = firstHit; hit < endHit; hit++) {
        const index = this.#indexes[hit] ?? 0;
        const bytes = (ends[index] ?? 0) - (index > 0 ? (ends[index - 1] ?? 0) : 0);
        scores[hit] = this.#score(hit, bytes, rarity) * (boosts[index] ?? 1);
        times[hit] = conversation.times[index] ?? 0;
        identities[hit] = conversation.identities[index] ?? 0;
      }
    }
    return { scores, times, identities };
  }

  #score(hit: number, bytes: number, rarity: readonly number[]): number {
    const length = 1 - LENGTH_EFFECT + (LENGTH_EFFECT * bytes * this.#allMessages) / this.#allBytes;
    let sum = 0;
    for (let term = 0; term < rarity.length; term++) {
      const count = this.#counts[hit * rarity.length + term] ?? 0;
      sum += ((rarity[term] ?? 0) * count) / (count + SATURATION * length);
    }
    return sum;
  }

  /** By the index of each message; empty when there are none. One inside a longer word counts for less. */
  #occurrences({ folded, ends }: Conversation, needle: string, term: number): number[] {
    let at = folded.indexOf(needle);
    const counts = at < 0 ? [] : new Array<number>(ends.length).fill(0);
    for (let index = 0; at >= 0; at = folded.indexOf(needle, at + needle.length)) {
      while ((ends[index] ?? Number.POSITIVE_INFINITY) <= at) index++;
      if (counts[index] === 0) this.#holding[term] = (this.#holding[term] ?? 0) + 1;
      const worth = isLetter(folded, at - 1) ? 0.1 : isLetter(folded, at + needle.length) ? 0.6 : 1;
      counts[index] = (counts[index] ?? 0) + worth;
    }
    return counts;
  }
}

function holdsAll(found: readonly number[][], index: number): boolean {
  for (const counts of found) if (!counts[index]) return false;
  return true;
}

function isLetter(text: string, at: number): boolean {
  const code = at >= 0 && at < text.length ? text.charCodeAt(at) : 0;
  return code >= 97 && code <= 122;
}

/** Takes the score from each hit whose identity came before, and gives their number. A Set costs several times this. */
function dropRepeats(identities: Float64Array, scores: Float64Array): number {
  const slots = new Float64Array(2 * identities.length + 1).fill(-1);
  let dropped = 0;
  for (let hit = 0; hit < identities.length; hit++) {
    const identity = identities[hit] ?? 0;
    let slot = (identity >>> 0) % slots.length;
    while (slots[slot] !== -1 && slots[slot] !== identity) slot = (slot + 1) % slots.length;
    if (slots[slot] === identity) {
      scores[hit] = -1;
      dropped++;
    }
    slots[slot] = identity;
  }
  return dropped;
}

/** The places of the highest scores, in order. Candidates are sorted in batches, and the last one kept sets the bar. */
function leaders(scores: Float64Array, times: Float64Array, limit: number): number[] {
  const compare = (a: number, b: number): number =>
    (scores[b] ?? 0) - (scores[a] ?? 0) || (times[b] ?? 0) - (times[a] ?? 0);
  let kept: number[] = [];
  let bar: number | undefined;
  for (let hit = 0; hit < scores.length; hit++) {
    if (bar !== undefined && compare(hit, bar) >= 0) continue;
    if (kept.push(hit) < 2 * limit) continue;
    kept = kept.sort(compare).slice(0, limit);
    bar = kept.at(-1);
  }
  return kept.sort(compare).slice(0, limit);
}
