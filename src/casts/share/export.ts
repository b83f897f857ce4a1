import fs from "node:fs/promises";
import { gzipSync } from "node:zlib";
import type { Context } from "../../core/context.js";
import { resolvePath, statRegularFile, unlessMissing } from "../../system/files.js";
import { WatchmateError } from "../../text/errors.js";
import { formatClock } from "../clock.js";
import { openRecording, type Recording } from "../format/recording.js";
import { stemOf } from "../marking/target.js";
import { refuseIfBeingRecorded } from "../marking/writers.js";
import { makeDigest } from "./digest.js";
import { toMarkdown } from "./markdown.js";
import { toAsciicast } from "./playback.js";
import { prepareCopy, type ShareOptions } from "./prepare.js";

export interface ExportRequest extends ShareOptions {
  path: string;
  output?: string | undefined;
  /** By default the output's extension decides. */
  format?: "cast" | "markdown" | undefined;
  backend?: string | undefined;
  force?: boolean | undefined;
}

const DEFAULT_MAX_PAUSE_SECONDS = 2;

/** Writes a copy that can be shared, as a recording or as Markdown. Nothing is written unless the copy is proved clean. */
export async function exportCast(request: ExportRequest, context: Context) {
  const recording = await openRecording(resolvePath(request.path, context), context.signal);
  const format = request.format ?? (/\.(?:md|markdown)$/i.test(request.output ?? "") ? "markdown" : "cast");
  const file = resolvePath(
    request.output ?? `${stemOf(recording.file)}${format === "cast" ? ".shared.cast" : ".md"}`,
    context,
  );
  await refuseOccupied(file, recording, request.force === true, context);
  const maxPause = request.maxPause ?? recording.header.idleLimit ?? DEFAULT_MAX_PAUSE_SECONDS;
  const prepared = await prepareCopy(recording, { ...request, maxPause }, context);
  const { copy, masked, unseen, leak } = prepared;
  if (leak !== undefined) {
    throw new WatchmateError(
      "not_masked",
      `After masking, the copy still shows a secret or a named string at ${formatClock(leak)} of its own time. Nothing was written.`,
      "Leave that part out with --from and --to, or name a plain part of the string with --mask.",
    );
  }
  const text =
    format === "cast" ? toAsciicast(copy) : toMarkdown(await makeDigest(recording, prepared, request, context), masked);
  const content = file.endsWith(".gz") ? gzipSync(text) : Buffer.from(text);
  const { default: writeFileAtomic } = await import("write-file-atomic");
  await writeFileAtomic(file, content, { mode: (recording.stats.mode & 0o666) | 0o600 });
  return {
    path: file,
    format,
    bytes: content.length,
    duration: copy.seconds,
    masked,
    ...(unseen > 0 && { strings_not_found: unseen }),
  };
}

async function refuseOccupied(file: string, { stats }: Recording, force: boolean, context: Context): Promise<void> {
  if (!(await unlessMissing(fs.stat(file)))) return;
  const present = await statRegularFile(file, "copy");
  const isSource = present.dev === stats.dev && present.ino === stats.ino;
  if (force && !isSource) return refuseIfBeingRecorded(await fs.realpath(file), context);
  throw new WatchmateError(
    "output_exists",
    `${file} ${isSource ? "is the recording itself" : "exists"}, so it was left alone.`,
    `Give another --output${isSource ? "" : ", or --force to overwrite it"}.`,
  );
}
