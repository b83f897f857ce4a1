import path from "node:path";
import v8 from "node:v8";
import { type Context, perHost } from "../core/context.js";
import { version } from "../core/version.js";
import { DiskCache } from "../system/cache.js";
import { Jobs } from "../system/jobs.js";
import { sha256 } from "../text/format.js";
import { revisionOf } from "./format/bytes.js";
import type { Recording } from "./format/recording.js";
import { type Replay, replay } from "./transcript/replay.js";

/** Raise this when a recording would give another transcript than before. */
const TRANSCRIPT_FORMAT = 3;
const MAX_CACHED_CHARS = 64 * 2 ** 20;
const LARGE_BYTES = 8 * 2 ** 20;
/** A fifth of the CPU for 100 MB goes to compiling the replay's loops, again for each rare branch. This saves a third of it. */
const LESS_INLINING = "--max-inlined-bytecode-size-cumulative=300";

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
  // A script's process is not ours to tune.
  if (recording.stats.size >= LARGE_BYTES && context.surface !== "api") v8.setFlagsFromString(LESS_INLINING);
  const onProgress = (share: number): void =>
    context.progress({ done: Math.floor(share * 100), total: 100, message: "Replaying the recording" });
  const result = await replay(recording, { signal: context.signal, onProgress });
  if (result.transcript.chars <= MAX_CACHED_CHARS) await cache.set(key, result);
  return result;
}
