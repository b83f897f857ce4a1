import fs from "node:fs/promises";
import { gzipSync } from "node:zlib";
import type { Context } from "../../core/context.js";
import { resolvePath, statRegularFile, unlessMissing } from "../../system/files.js";
import { plural } from "../../text/format.js";
import { formatClock } from "../clock.js";
import { openRecording } from "../format/recording.js";
import { CATEGORIES } from "../markers.js";
import { occupied, stemOf } from "../marking/target.js";
import { cutPlayback } from "../share/cut.js";
import { describeMasked } from "../share/describe.js";
import { makeDigest } from "../share/digest.js";
import { toAsciicast } from "../share/playback.js";
import { type Prepared, prepareCopy, type ShareOptions } from "../share/prepare.js";
import { reportHtml, SIGNATURE } from "./html.js";

export interface ReportRequest extends ShareOptions {
  path: string;
  output?: string | undefined;
  backend?: string | undefined;
  /** The player gets the output as it was recorded, with its secrets. */
  original?: boolean | undefined;
}

/** Writes one HTML file with a summary, the player, a timeline of markers and the transcript. */
export async function writeReport(request: ReportRequest, context: Context) {
  const recording = await openRecording(resolvePath(request.path, context), context.signal);
  const file = request.output === undefined ? `${stemOf(recording.file)}.html` : resolvePath(request.output, context);
  await refuseOtherFile(file);
  const options = { ...request, maxPause: request.maxPause ?? recording.header.idleLimit };
  const prepared = await prepareCopy(recording, options, context);
  const { title, summary, outcome, markers, source, lines } = await makeDigest(recording, prepared, options, context);
  const { copy, timeInCopy, masked, originalSeconds, unseen, excerpt } = prepared;
  const played = request.original ? cutPlayback(prepared.original, options).copy : prepared.leak === undefined && copy;
  const warning = warningOf(prepared, request.original === true);
  const paused = originalSeconds - copy.seconds >= 1 ? ` (${formatClock(originalSeconds)} with its pauses)` : "";
  const firstLine = lines[0]?.line ?? 1;
  const html = reportHtml(title, {
    facts: `${excerpt ? `${excerpt} · Plays for ` : ""}${formatClock(copy.seconds)}${paused} · ${plural(markers.length, "marker")} ${source}`,
    summary,
    outcome,
    warning,
    duration: copy.seconds,
    categories: [...CATEGORIES, "other"],
    markers: markers.map(({ timestamp, label, category = "other", line = firstLine }) => ({
      at: timeInCopy(timestamp),
      label,
      category,
      index: line - firstLine,
    })),
    masked: masked.map((each) => ({
      at: timeInCopy(each.from),
      text: describeMasked({ ...each, from: timeInCopy(each.from), to: timeInCopy(each.to) }),
    })),
    lines: lines.map(({ time, text, pane }) => [timeInCopy(time), text, ...(pane ? [pane] : [])]),
    recording: played ? gzipSync(toAsciicast(played)).toString("base64") : undefined,
  });
  const { default: writeFileAtomic } = await import("write-file-atomic");
  // The report may hold all that the recording does, so it is no more widely readable.
  await writeFileAtomic(file, html, { mode: (recording.stats.mode & 0o666) | 0o600 });
  return {
    path: file,
    bytes: Buffer.byteLength(html),
    markers: markers.length,
    source,
    player: request.original ? "original" : played ? "masked" : "none",
    masked,
    ...(unseen > 0 && { strings_not_found: unseen }),
    ...(warning && { warning }),
  };
}

function warningOf({ masked, leak }: Prepared, original: boolean): string | undefined {
  if (original && (masked.length > 0 || leak !== undefined))
    return "Secrets were seen in this recording. They are masked in the transcript, but the player shows them, so do not share the report.";
  if (leak === undefined) return undefined;
  return `The player is left out, because a secret or a named string at ${formatClock(leak)} could not be masked in it.`;
}

/** Only an earlier report is overwritten. */
async function refuseOtherFile(file: string): Promise<void> {
  if (!(await unlessMissing(fs.stat(file)))) return;
  await statRegularFile(file, "report");
  const handle = await fs.open(file);
  const { buffer } = await handle.read(Buffer.alloc(256)).finally(() => handle.close());
  if (!buffer.includes(SIGNATURE)) throw occupied(file, "is not a watchmate report");
}
