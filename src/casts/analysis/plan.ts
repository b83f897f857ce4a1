import { setImmediate as nextTurn } from "node:timers/promises";
import type { Model } from "../../llm/model.js";
import { WatchmateError } from "../../text/errors.js";
import { plural } from "../../text/format.js";
import { formatClock } from "../clock.js";
import { type LineRange, linesOf, slicesOf, type Transcript, timeOfLine } from "../transcript/store.js";
import { type Chunk, contentBudget, lineCosts, planChunks } from "./chunks.js";

export interface Limits {
  max_tokens: number;
  max_chunks: number;
  workers?: number | undefined;
}

export interface Plan {
  chunks: Chunk[];
  /** Of all chunks, overlaps included. */
  tokens: number;
  workers: number;
}

const MAX_WORKERS = 8;

export async function makePlan(
  transcript: Transcript,
  range: LineRange,
  model: Model,
  limits: Limits,
  signal: AbortSignal,
): Promise<Plan> {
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

/** The refusal of a plan that is over the limits, with the window that would fit. */
export function overLimits(
  { chunks, tokens }: Plan,
  limits: Limits,
  transcript: Transcript,
): WatchmateError | undefined {
  if (tokens <= limits.max_tokens && chunks.length <= limits.max_chunks) return undefined;
  let spent = 0;
  const fitting = chunks.slice(0, limits.max_chunks).filter((chunk) => {
    spent += chunk.tokens;
    return spent <= limits.max_tokens;
  });
  const end = Math.floor(timeOfLine(transcript, fitting.at(-1)?.last ?? 0) ?? 0) - 1;
  const example = end > 0 ? ` (up to ${formatClock(end)} fits)` : "";
  return new WatchmateError(
    "too_large",
    `The analysis would take about ${plural(tokens, "token")} in ${plural(chunks.length, "chunk")}, above max_tokens ${limits.max_tokens} or max_chunks ${limits.max_chunks}. No model was called.`,
    `Give a time window with from and to${example}, raise the limits, or use the backend rules, which has none.`,
  );
}
