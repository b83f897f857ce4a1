import path from "node:path";
import excerptTemplate from "../../../prompts/cast-excerpt.md";
import instructions from "../../../prompts/cast-markers.md";
import type { Context } from "../../core/context.js";
import { contentBudget, fitLine, type PromptChunk } from "../../llm/chunks.js";
import { addUsage, type Model, type Usage } from "../../llm/model.js";
import { runChunks } from "../../llm/schedule.js";
import { DiskCache } from "../../system/cache.js";
import { fence, fillTemplate, sha256 } from "../../text/format.js";
import { numberLines } from "../transcript/numbered.js";
import type { Replay } from "../transcript/replay.js";
import { linesOf, timeOfLine } from "../transcript/store.js";
import { firstRequest } from "./by-rules.js";
import type { ChunkPlan } from "./plan.js";
import { acceptReply, type Excerpt, type Findings, replySchema } from "./reply.js";

const PAUSE_MS = 2000;

/** Asks the model about each chunk. Finished chunks are kept by their content, so none is paid for twice. */
export async function findByModel(model: Model, replay: Replay, plan: ChunkPlan, context: Context) {
  const cache = new DiskCache<Findings>(path.join(context.cacheDir, "cast-chunks"), {
    maxBytes: 32 * 2 ** 20,
    maxFiles: 2000,
  });
  const finished: { chunk: PromptChunk; findings: Findings }[] = [];
  let usage: Usage = {};
  let cached = 0;
  const request = fence((await firstRequest(replay.transcript)) ?? "(none was found)", "request");
  const analyze = async (chunk: PromptChunk): Promise<void> => {
    const excerpt = excerptOf(replay, chunk, contentBudget(model.tokenBudget));
    const part = plan.chunks.findIndex(({ last }) => last >= chunk.last) + 1;
    const prompt = promptFor(excerpt, { request, part, parts: plan.chunks.length });
    const times = excerpt.lines.map(({ time }) => time);
    const key = sha256(JSON.stringify([model.backend, model.name, instructions, prompt, times]));
    let findings = await cache.get(key);
    if (findings) cached++;
    else {
      const accept = (json: unknown): Findings | undefined => acceptReply(json, excerpt);
      const reply = await model.ask({ instructions, prompt, schema: replySchema, accept, signal: context.signal });
      usage = addUsage(usage, reply.usage);
      findings = reply.value;
      await cache.set(key, findings);
    }
    finished.push({ chunk, findings });
  };
  const onProgress = (done: number, total: number): void =>
    context.progress({ done, total, message: `Asking ${model.backend}: ${done} of ${total} chunks done` });
  onProgress(0, plan.chunks.length);
  const failures = await runChunks(plan.chunks, analyze, {
    workers: plan.workers,
    pauseMs: PAUSE_MS,
    signal: context.signal,
    onProgress,
  });
  return { finished: finished.sort((a, b) => a.chunk.first - b.chunk.first), failures, usage, cached };
}

function excerptOf({ transcript, seconds }: Replay, chunk: PromptChunk, budget: number): Excerpt {
  const lines = Array.from(linesOf(transcript, chunk), (line) => ({ ...line, text: fitLine(line.text, budget) }));
  return {
    lines,
    start: chunk.first === 1 ? 0 : (lines[0]?.time ?? 0),
    end: timeOfLine(transcript, chunk.last + 1) ?? seconds,
  };
}

/** The prompt does not depend on `max_markers`, so that changing it costs nothing. */
function promptFor({ lines, start }: Excerpt, place: { request: string; part: number; parts: number }): string {
  return fillTemplate(excerptTemplate, {
    ...place,
    most: Math.max(5, Math.min(60, Math.ceil(lines.length / 10))),
    transcript: fence(numberLines(lines, undefined, start), "transcript"),
  });
}
