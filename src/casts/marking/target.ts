import fs from "node:fs/promises";
import path from "node:path";
import type { Context } from "../../core/context.js";
import { resolvePath, unlessMissing } from "../../system/files.js";
import { errorCode, WatchmateError } from "../../text/errors.js";
import { openRecording, type Recording } from "../format/recording.js";
import { refuseIfBeingRecorded } from "./writers.js";

export interface Target {
  /** With links resolved, so that a link stays one. */
  file: string;
  /** `sibling` is the copy beside a file that cannot take markers itself. */
  kind: "in_place" | "sibling" | "output";
  /** The recording that is there now. */
  present: Recording | undefined;
}

/** Where the markers go. Refuses a place that holds something else, or that is being written. */
export async function chooseTarget(source: Recording, output: string | undefined, context: Context): Promise<Target> {
  if (context.readOnly) throw new WatchmateError("read_only", "This server is read-only.", "Use one that is not.");
  const editable = source.header.version !== 1 && source.compression !== "zstd" && !source.encoding;
  const named =
    output === undefined
      ? editable
        ? source.file
        : `${stemOf(source.file)}.marked.cast`
      : resolvePath(output, context);
  const existing = await unlessMissing(fs.realpath(named));
  const file = existing ?? path.join(await fs.realpath(path.dirname(named)), path.basename(named));
  const inPlace = file === (await fs.realpath(source.file));
  if (file.endsWith(".zst") || (inPlace && !editable)) {
    throw new WatchmateError(
      "usage",
      `Markers cannot be written to ${file}: v1 has none, and zstd and UTF-16 are only read.`,
      "Give another output, or none.",
    );
  }
  const present = existing === undefined ? undefined : await openTarget(file, context);
  if (present) await refuseIfBeingRecorded(file, context);
  return { file, kind: inPlace ? "in_place" : output === undefined ? "sibling" : "output", present };
}

/** A recording's path without its extensions. */
export function stemOf(file: string): string {
  return file.replace(/(?:\.(?:cast|json))?(?:\.(?:gz|zst))?$/, "");
}

async function openTarget(file: string, context: Context): Promise<Recording> {
  try {
    return await openRecording(file, context.signal);
  } catch (error) {
    if (errorCode(error) === "not_a_recording") throw occupied(file, "is not a recording");
    throw error;
  }
}

export function occupied(file: string, why: string): WatchmateError {
  return new WatchmateError(
    "output_exists",
    `${file} exists and ${why}, so it was left alone.`,
    "Give another output.",
  );
}
