import { clip } from "../text/format.js";

/** A run of numbered lines that fits into one request. Both ends are included. */
export interface PromptChunk {
  first: number;
  last: number;
  tokens: number;
}

const PROMPT_RESERVE_TOKENS = 1000;
const OUTPUT_SHARE = 0.1;
const MARGIN = 0.1;
const OVERLAP_SHARE = 0.1;
const MIN_OVERLAP_TOKENS = 500;
const MAX_LINE_CHARS = 2000;

/** How many tokens of content fit in one request: about 160,000 of a context of 200,000. */
export function contentBudget(tokenBudget: number): number {
  return Math.floor((tokenBudget * (1 - OUTPUT_SHARE) - PROMPT_RESERVE_TOKENS) * (1 - MARGIN));
}

/** A line as a model gets it. No line may fill a chunk. */
export function fitLine(text: string, budget: number): string {
  return clip(text, Math.min(MAX_LINE_CHARS, Math.floor(budget / 4)));
}

/** Cuts on line boundaries into overlapping chunks that cover every line. `costs[0]` is that of line `firstLine`. */
export function planChunks(costs: readonly number[], firstLine: number, budget: number): PromptChunk[] {
  const overlap = Math.min(budget / 2, Math.max(MIN_OVERLAP_TOKENS, budget * OVERLAP_SHARE));
  const cost = (at: number): number => costs[at] ?? 0;
  const chunks: PromptChunk[] = [];
  for (let start = 0; start < costs.length; ) {
    let end = start + 1;
    let tokens = cost(start);
    while (end < costs.length && tokens + cost(end) <= budget) tokens += cost(end++);
    chunks.push({ first: firstLine + start, last: firstLine + end - 1, tokens });
    if (end === costs.length) break;
    // The next chunk steps back over the overlap, but always has room for a new line.
    const floor = start + 1;
    let shared = 0;
    for (start = end; start > floor && shared < overlap && shared + cost(start - 1) + cost(end) <= budget; )
      shared += cost(--start);
  }
  return chunks;
}

/** The two halves of a chunk that proved too long, or nothing for a single line. */
export function halve({ first, last, tokens }: PromptChunk): PromptChunk[] {
  if (first === last) return [];
  const middle = Math.floor((first + last) / 2);
  const shared = Math.floor((last - first) * OVERLAP_SHARE * 0.5);
  return [
    { first, last: middle, tokens: Math.ceil(tokens / 2) },
    { first: middle + 1 - shared, last, tokens: Math.ceil(tokens / 2) },
  ];
}
