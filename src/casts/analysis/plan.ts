import { setImmediate as nextTurn } from "node:timers/promises";
import { takeFitting } from "../../core/budget.js";
import { contentBudget, fitLine, type PromptChunk, planChunks } from "../../llm/chunks.js";
import type { Model } from "../../llm/model.js";
import { estimateTokens } from "../../llm/tokens.js";
import { WatchmateError } from "../../text/errors.js";
import { plural } from "../../text/format.js";
import { formatClock } from "../clock.js";
import { STAMP_SECONDS } from "../transcript/numbered.js";
import {
  linesOf,
  slicesOf,
  type Transcript,
  type TranscriptLine,
  type TranscriptRange,
  timeOfLine,
} from "../transcript/store.js";

export interface Limits {
  max_tokens: number;
  max_chunks: number;
  workers?: number | undefined;
}

export interface ChunkPlan {
  chunks: PromptChunk[];
  /** Of all chunks, overlaps included. */
  tokens: number;
  workers: number;
}

const MAX_WORKERS = 8;
const NUMBER_TOKENS = 5;
const STAMP_TOKENS = 7;

export async function makePlan(
  transcript: Transcript,
  range: TranscriptRange,
  model: Model,
  limits: Limits,
  signal: AbortSignal,
): Promise<ChunkPlan> {
  const budget = contentBudget(model.tokenBudget);
  const costs: number[] = [];
  for (const slice of slicesOf(range)) {
    costs.push(...lineCosts(linesOf(transcript, slice), budget));
    await nextTurn(undefined, { signal });
  }
  const chunks = planChunks(costs, range.first, budget);
  const workers = Math.max(1, Math.min(chunks.length, limits.workers ?? MAX_WORKERS));
  return { chunks, tokens: chunks.reduce((sum, { tokens }) => sum + tokens, 0), workers };
}

/** What each line costs, with its number and its share of the times. */
function lineCosts(lines: Iterable<TranscriptLine>, budget: number): number[] {
  let stamped = Number.NEGATIVE_INFINITY;
  return Array.from(lines, ({ time, text }) => {
    const stamps = time - stamped >= STAMP_SECONDS;
    if (stamps) stamped = time;
    return estimateTokens(fitLine(text, budget)) + NUMBER_TOKENS + (stamps ? STAMP_TOKENS : 0);
  });
}

/** The refusal of a plan that is over the limits, with the window that would fit. */
export function overLimits(
  { chunks, tokens }: ChunkPlan,
  limits: Limits,
  transcript: Transcript,
): WatchmateError | undefined {
  if (tokens <= limits.max_tokens && chunks.length <= limits.max_chunks) return undefined;
  const first = takeFitting(chunks.slice(0, limits.max_chunks), limits.max_tokens, (chunk) => chunk.tokens);
  const fitting = first.filter((chunk) => chunk.tokens <= limits.max_tokens);
  const end = Math.floor(timeOfLine(transcript, fitting.at(-1)?.last ?? 0) ?? 0) - 1;
  const example = end > 0 ? ` (up to ${formatClock(end)} fits)` : "";
  return new WatchmateError(
    "too_large",
    `The analysis would take about ${plural(tokens, "token")} in ${plural(chunks.length, "chunk")}, above max_tokens ${limits.max_tokens} or max_chunks ${limits.max_chunks}. No model was called.`,
    `Give a time window with from and to${example}, raise the limits, or use the backend rules, which has none.`,
  );
}
