import fs from "node:fs/promises";
import path from "node:path";
import type { Context } from "../../core/context.js";
import { selectModel } from "../../llm/select.js";
import { resolvePath, statRegularFile, unlessMissing } from "../../system/files.js";
import { plural, printable } from "../../text/format.js";
import { analyze } from "../analyze.js";
import { formatClock, playerTime } from "../clock.js";
import { openRecording, type Recording } from "../format/recording.js";
import { ANALYSIS_DEFAULTS } from "../limits.js";
import { loadReplay } from "../load.js";
import { CATEGORIES, parseMarkerText } from "../markers.js";
import { occupied, stemOf } from "../marking/target.js";
import { type Replay, safeLabel } from "../transcript/replay.js";
import { linesOf, rangeBetween } from "../transcript/store.js";
import { reportHtml, SIGNATURE } from "./html.js";
import { packForPlayback } from "./playback.js";

export interface ReportRequest {
  path: string;
  output?: string | undefined;
  backend?: string | undefined;
}

/** Writes one HTML file with the player, a timeline of markers and the transcript. */
export async function writeReport(request: ReportRequest, context: Context) {
  const recording = await openRecording(resolvePath(request.path, context), context.signal);
  const file = request.output === undefined ? `${stemOf(recording.file)}.html` : resolvePath(request.output, context);
  await refuseOtherFile(file);
  const replay = await loadReplay(recording, context);
  const playback = await packForPlayback(recording, replay, context.signal);
  const { markers, source } = await markersFor(recording, replay, request.backend, context);
  const { transcript, pauses } = replay;
  const warning = playback.showsSecrets
    ? "Secrets were seen in this recording. They are masked in the transcript, but the player shows them, so do not share the report."
    : undefined;
  const onClock = (seconds: number): [number, string] => [
    playerTime(pauses, seconds),
    formatClock(playerTime(pauses, seconds)),
  ];
  const [duration, length] = onClock(replay.seconds);
  const html = reportHtml(printable(safeLabel(recording.header.title ?? path.basename(recording.file))), {
    summary: `${length}${pauses.length > 0 ? ` (${formatClock(replay.seconds)} with its pauses)` : ""} · ${plural(markers.length, "marker")} ${source}`,
    warning,
    duration,
    categories: [...CATEGORIES, "other"],
    markers: markers.map(({ timestamp, ...marker }) => {
      const [at, clock] = onClock(timestamp);
      return { category: "other", line: rangeBetween(transcript, timestamp - 0.001).first, ...marker, at, clock };
    }),
    lines: Array.from(linesOf(transcript, rangeBetween(transcript)), ({ time, text }) => [...onClock(time), text]),
    recording: playback.gzipped.toString("base64"),
  });
  const { default: writeFileAtomic } = await import("write-file-atomic");
  // The report holds all that the recording does, so it is no more widely readable.
  await writeFileAtomic(file, html, { mode: (recording.stats.mode & 0o666) | 0o600 });
  return { path: file, bytes: Buffer.byteLength(html), markers: markers.length, source, ...(warning && { warning }) };
}

/** The file's own markers, unless it has none or a backend is named. No model is called unasked. */
async function markersFor(recording: Recording, replay: Replay, backend: string | undefined, context: Context) {
  if (backend === undefined && replay.markers.length > 0) {
    return {
      markers: replay.markers.map(({ timestamp, label }) => ({ timestamp, ...parseMarkerText(label) })),
      source: "from the file",
    };
  }
  const choice = await selectModel(context, { backend: backend ?? "rules" });
  const analysis = await analyze(recording, choice, { path: recording.file, ...ANALYSIS_DEFAULTS }, context);
  return {
    markers: analysis.markers,
    source: `by ${analysis.backend}${analysis.status === "partial" ? " (partial)" : ""}`,
  };
}

/** Only an earlier report is overwritten. */
async function refuseOtherFile(file: string): Promise<void> {
  if (!(await unlessMissing(fs.stat(file)))) return;
  await statRegularFile(file, "report");
  const handle = await fs.open(file);
  const { buffer } = await handle.read(Buffer.alloc(256)).finally(() => handle.close());
  if (!buffer.includes(SIGNATURE)) throw occupied(file, "is not a watchmate report");
}
