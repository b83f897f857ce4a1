import type { Message, Session } from "../model.js";
import type { Conversation } from "./conversations.js";

/** The usual constants of BM25. */
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;

interface Hit {
  session: Session;
  message: Message;
}

/**
 * Collects the messages that hold every term, and ranks them once it is known how rare each term is.
 * A common word has tens of thousands of hits, so they are kept in flat lists and not as an object each.
 */
export class Ranking {
  readonly #needles: Buffer[];
  /** For each term, how many messages hold it. */
  readonly #holding: number[];
  readonly #seen = new Set<number>();
  readonly #sessions: Session[] = [];
  readonly #messages: Message[] = [];
  /** For each hit and term in turn: its occurrences. */
  readonly #counts: number[] = [];
  readonly #lengths: number[] = [];
  readonly #boosts: number[] = [];
  #allMessages = 0;
  #allBytes = 0;

  constructor(
    terms: readonly string[],
    private readonly accepts: (message: Message) => boolean,
  ) {
    this.#needles = terms.map((term) => Buffer.from(term));
    this.#holding = terms.map(() => 0);
  }

  get total(): number {
    return this.#messages.length;
  }

  add(session: Session, conversation: Conversation): void {
    const { messages, folded, ends, identities } = conversation;
    this.#allMessages += messages.length;
    this.#allBytes += folded.length;
    const found = this.#needles.map((needle, term) => this.#occurrences(conversation, needle, term));
    if (found.some((counts) => counts.length === 0)) return;
    for (let index = 0; index < messages.length; index++) {
      if (!found[0]?.[index] || !found.every((counts) => counts[index])) continue;
      const message = messages[index];
      const known = this.#seen.size;
      if (!message || !this.accepts(message) || this.#seen.add(identities[index] ?? 0).size === known) continue;
      this.#sessions.push(session);
      this.#messages.push(message);
      this.#lengths.push((ends[index] ?? 0) - (ends[index - 1] ?? 0));
      this.#boosts.push((message.role === "user" ? 1.25 : 1) * (message.mark === "rewound" ? 0.5 : 1));
      for (const counts of found) this.#counts.push(counts[index] ?? 0);
    }
  }

  /** The best hits, the newer first among equals. Only those that can win are sorted. */
  best(limit: number): Hit[] {
    const rarity = this.#holding.map((count) => Math.log(1 + this.#allMessages / (count + 0.5)));
    const scores = new Float64Array(this.total);
    for (let hit = 0; hit < scores.length; hit++) scores[hit] = this.#score(hit, rarity);
    const least = scores.toSorted().at(-limit) ?? 0;
    const contenders: (Hit & { score: number })[] = [];
    scores.forEach((score, hit) => {
      const session = this.#sessions[hit];
      const message = this.#messages[hit];
      if (score >= least && session && message) contenders.push({ session, message, score });
    });
    return contenders.sort((a, b) => b.score - a.score || b.message.timeMs - a.message.timeMs).slice(0, limit);
  }

  #score(hit: number, rarity: readonly number[]): number {
    const length = 1 - LENGTH_EFFECT + (LENGTH_EFFECT * (this.#lengths[hit] ?? 0) * this.#allMessages) / this.#allBytes;
    let sum = 0;
    for (let term = 0; term < rarity.length; term++) {
      const count = this.#counts[hit * rarity.length + term] ?? 0;
      sum += ((rarity[term] ?? 0) * count) / (count + SATURATION * length);
    }
    return sum * (this.#boosts[hit] ?? 1);
  }

  /** By the index of each message; empty when there are none. One inside a longer word counts for less. */
  #occurrences({ folded, ends }: Conversation, needle: Buffer, term: number): number[] {
    let at = folded.indexOf(needle);
    const counts = at < 0 ? [] : new Array<number>(ends.length).fill(0);
    for (let index = 0; at >= 0; at = folded.indexOf(needle, at + needle.length)) {
      while ((ends[index] ?? Number.POSITIVE_INFINITY) <= at) index++;
      if (counts[index] === 0) this.#holding[term] = (this.#holding[term] ?? 0) + 1;
      counts[index] =
        (counts[index] ?? 0) + (isLetter(folded[at - 1]) ? 0.1 : isLetter(folded[at + needle.length]) ? 0.6 : 1);
    }
    return counts;
  }
}

function isLetter(code = 0): boolean {
  return code >= 97 && code <= 122;
}
