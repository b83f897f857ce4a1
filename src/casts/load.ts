import path from "node:path";
import { type Context, perHost } from "../core/context.js";
import { version } from "../core/version.js";
import { DiskCache } from "../system/cache.js";
import { Jobs } from "../system/jobs.js";
import { sha256 } from "../text/format.js";
import { revisionOf } from "./format/bytes.js";
import type { Recording } from "./format/recording.js";
import { type Replay, replay } from "./transcript/replay.js";

/** Raise this when a recording would give another transcript than before. */
const TRANSCRIPT_FORMAT = 2;
const MAX_CACHED_CHARS = 64 * 2 ** 20;

const memory = perHost((): { jobs: Jobs<Replay>; latest?: { key: string; replay: Replay } } => ({ jobs: new Jobs() }));

/** The recording's transcript and statistics. A file is replayed once for as long as it does not change. */
export async function loadReplay(recording: Recording, context: Context): Promise<Replay> {
  const state = memory(context);
  const key = sha256([version, TRANSCRIPT_FORMAT, recording.file, revisionOf(recording.stats)].join("\n"));
  if (state.latest?.key === key) return state.latest.replay;
  const outcome = await state.jobs.join(key, (job) => replayOrRecall(recording, key, job), context);
  if (!outcome.finished) throw new Error("A wait without a limit ended early");
  state.latest = { key, replay: outcome.result };
  return outcome.result;
}

async function replayOrRecall(recording: Recording, key: string, context: Context): Promise<Replay> {
  const cache = new DiskCache<Replay>(path.join(context.cacheDir, "transcripts"), {
    maxBytes: 256 * 2 ** 20,
    maxFiles: 200,
  });
  const cached = await cache.get(key);
  if (cached) return cached;
  const onProgress = (share: number): void =>
    context.progress({ done: Math.floor(share * 100), total: 100, message: "Replaying the recording" });
  const result = await replay(recording, { signal: context.signal, onProgress });
  if (result.transcript.chars <= MAX_CACHED_CHARS) await cache.set(key, result);
  return result;
}
