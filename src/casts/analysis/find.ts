import type { Context } from "../../core/context.js";
import type { Model, Usage } from "../../llm/model.js";
import type { ModelChoice } from "../../llm/select.js";
import { describeError, type WatchmateError } from "../../text/errors.js";
import type { Replay } from "../transcript/replay.js";
import { type Transcript, type TranscriptRange, timeOfLine } from "../transcript/store.js";
import { findByRules } from "./by-rules.js";
import type { MarkerCandidate } from "./curate.js";
import { type Limits, makePlan, overLimits } from "./plan.js";
import type { CastOutcome } from "./reply.js";

export interface Found {
  candidates: MarkerCandidate[];
  title?: string | undefined;
  /** The fields of the result that say who answered, and how it went. */
  account: {
    status: "done" | "partial";
    backend: string;
    model?: string;
    note?: string;
    summary?: string;
    outcome?: CastOutcome;
    chunks?: number;
    cached_chunks?: number;
    rejected_markers?: number;
    usage?: Usage;
    uncovered?: Uncovered[];
  };
}

export interface Uncovered {
  from: number;
  to: number;
  reason: string;
}

/** Finds candidate markers with the chosen model, or by rules. Only a backend that nobody asked for gives way to rules. */
export async function findMarkers(
  replay: Replay,
  range: TranscriptRange,
  choice: ModelChoice,
  limits: Limits,
  context: Context,
): Promise<Found> {
  const { model, asked } = choice;
  let note = asked ? undefined : choice.reason;
  if (model) {
    const found = await askModel(model, replay, range, limits, context);
    if (!("failure" in found)) return found;
    if (asked) throw found.failure;
    note = `The detected backend ${model.backend} failed: ${describeError(found.failure)}`;
  }
  const candidates = await findByRules(replay.transcript, range, context.signal);
  return { candidates, account: { status: "done", backend: "rules", ...(note && { note }) } };
}

async function askModel(
  model: Model,
  replay: Replay,
  range: TranscriptRange,
  limits: Limits,
  context: Context,
): Promise<Found | { failure: WatchmateError }> {
  const plan = await makePlan(replay.transcript, range, model, limits, context.signal);
  const refusal = overLimits(plan, limits, replay.transcript);
  if (refusal) throw refusal;
  const { findByModel } = await import("./by-model.js");
  const { finished, failures, usage, cached } = await findByModel(model, replay, plan, context);
  if (finished.length === 0 && failures[0]) return { failure: failures[0].error };
  const uncovered = gapsBetween(
    finished.map(({ chunk }) => chunk),
    range,
  ).map((gap) => {
    const cause = failures.find(({ chunk }) => chunk.last >= gap.first)?.error;
    return { ...timesOf(replay.transcript, gap), reason: describeError(cause) };
  });
  const rejected = finished.reduce((sum, { findings }) => sum + findings.rejected, 0);
  const summaries = finished.flatMap(({ findings }) => findings.summary ?? []);
  // Of a long recording, the beginning and the end say most.
  const summary = (summaries.length > 3 ? [summaries[0], "…", ...summaries.slice(-2)] : summaries).join(" ");
  const outcome = finished.find(({ chunk }) => chunk.last === range.last)?.findings.outcome;
  return {
    candidates: finished.flatMap(({ findings }) => findings.markers),
    title: finished[0]?.findings.title,
    account: {
      status: uncovered.length > 0 ? "partial" : "done",
      backend: model.backend,
      ...(model.name && { model: model.name }),
      ...(summary && { summary }),
      ...(outcome && { outcome }),
      chunks: finished.length + failures.length,
      ...(cached > 0 && { cached_chunks: cached }),
      ...(rejected > 0 && { rejected_markers: rejected }),
      ...(Object.keys(usage).length > 0 && { usage }),
      ...(uncovered.length > 0 && { uncovered }),
    },
  };
}

/** The parts of `range` that lie in none of `covered`, which is in order. */
function gapsBetween(covered: readonly TranscriptRange[], range: TranscriptRange): TranscriptRange[] {
  const gaps: TranscriptRange[] = [];
  let next = range.first;
  for (const { first, last } of [...covered, { first: range.last + 1, last: range.last }]) {
    if (first > next) gaps.push({ first: next, last: first - 1 });
    next = Math.max(next, last + 1);
  }
  return gaps;
}

export function timesOf(transcript: Transcript, { first, last }: TranscriptRange): { from: number; to: number } {
  return { from: timeOfLine(transcript, first) ?? 0, to: timeOfLine(transcript, last) ?? 0 };
}
