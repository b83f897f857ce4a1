import fs from "node:fs/promises";
import { type Context, perHost } from "../core/context.js";
import { type ModelChoice, selectModel } from "../llm/select.js";
import { resolvePath } from "../system/files.js";
import { Jobs } from "../system/jobs.js";
import { describeError } from "../text/errors.js";
import { curate, mergeDuplicates } from "./analysis/curate.js";
import { suggestFileName } from "./analysis/file-name.js";
import { findMarkers, timesOf } from "./analysis/find.js";
import { type Limits, makePlan, overLimits } from "./analysis/plan.js";
import { playerTimeField } from "./clock.js";
import { revisionOf } from "./format/bytes.js";
import { openRecording, type Recording } from "./format/recording.js";
import { loadReplay } from "./load.js";
import { chooseTarget } from "./marking/target.js";
import { writeMarkers } from "./marking/write.js";
import { stillRecording } from "./marking/writers.js";
import { statsOf } from "./read.js";
import { rangeBetween } from "./transcript/store.js";

export interface AnalyzeRequest extends Limits {
  path: string;
  backend?: string | undefined;
  model?: string | undefined;
  from?: number | undefined;
  to?: number | undefined;
  max_markers: number;
  write?: boolean | undefined;
  output?: string | undefined;
  dry_run?: boolean | undefined;
}

export type Analysis = Awaited<ReturnType<typeof analyze>>;
export type DryRun = Awaited<ReturnType<typeof dryRun>>;

const jobs = perHost(() => new Jobs<Analysis | DryRun>());

/** Analyses a recording, or joins the same analysis if it is under way, and waits for at most `waitMs`. */
export async function analyzeCast(request: AnalyzeRequest, waitMs: number, context: Context) {
  const recording = await openRecording(resolvePath(request.path, context), context.signal);
  const choice = await selectModel(context, request);
  const backend = choice.model?.backend ?? "rules";
  const key = JSON.stringify(Object.entries({ ...request, path: recording.file, backend }).sort());
  const work = (job: Context) => (request.dry_run ? dryRun : analyze)(recording, choice, request, job);
  const outcome = await jobs(context).join(key, work, context, waitMs);
  if (outcome.finished) return outcome.result;
  return { status: "running" as const, backend, path: recording.file, markers: [], progress: outcome.progress };
}

export async function analyze(recording: Recording, choice: ModelChoice, request: AnalyzeRequest, context: Context) {
  const { from = 0, to = Number.POSITIVE_INFINITY, output } = request;
  // A refusal to write comes before any model is paid.
  const target = request.write || output !== undefined ? await chooseTarget(recording, output, context) : undefined;
  const replay = await loadReplay(recording, context);
  const range = rangeBetween(replay.transcript, from, to);
  const { candidates, title, account } = await findMarkers(replay, range, choice, request, context);
  const distinct = mergeDuplicates(candidates);
  const markers = curate(distinct, request.max_markers).map(({ timestamp, label, category, line }) => ({
    timestamp,
    label,
    category,
    line,
    ...playerTimeField(replay.pauses, timestamp),
  }));
  if (target?.kind === "in_place" && revisionOf(await fs.stat(recording.file)) !== revisionOf(recording.stats)) {
    throw stillRecording(recording.file, "it changed during the call");
  }
  const covers = (seconds: number): boolean => {
    const time = Math.round(seconds * 1000) / 1000;
    return time >= from && time <= to && !account.uncovered?.some((gap) => time >= gap.from && time <= gap.to);
  };
  const name = suggestFileName(title, distinct);
  return {
    ...account,
    path: recording.file,
    markers,
    found: distinct.length,
    ...(name && { suggested_name: name }),
    stats: statsOf(recording, replay),
    ...(target && { written: await writeMarkers(recording, { markers, output, covers }, context) }),
  };
}

async function dryRun(recording: Recording, { model }: ModelChoice, request: AnalyzeRequest, context: Context) {
  const replay = await loadReplay(recording, context);
  const { transcript } = replay;
  const range = rangeBetween(transcript, request.from, request.to);
  const plan = model && (await makePlan(transcript, range, model, request, context.signal));
  const refusal = plan && overLimits(plan, request, transcript);
  return {
    status: "done" as const,
    backend: model?.backend ?? "rules",
    path: recording.file,
    markers: [],
    stats: statsOf(recording, replay),
    plan: {
      lines: Math.max(0, range.last - range.first + 1),
      tokens: plan?.tokens ?? 0,
      workers: plan?.workers ?? 0,
      chunks: plan?.chunks.map((chunk) => ({ ...timesOf(transcript, chunk), tokens: chunk.tokens })) ?? [],
      ...(refusal && { over_limits: describeError(refusal) }),
    },
  };
}
