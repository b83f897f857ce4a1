import type { Context } from "../core/context.js";
import { resolvePath } from "../system/files.js";
import { WatchmateError } from "../text/errors.js";
import { openRecording } from "./format/recording.js";
import { loadReplay } from "./load.js";
import { type Category, type Marker, toLabel } from "./markers.js";
import type { Unwanted } from "./marking/remove.js";
import { writeMarkers } from "./marking/write.js";
import { timeOfLine } from "./transcript/store.js";

export interface MarkRequest {
  path: string;
  remove?: readonly Unwanted[] | undefined;
  markers?:
    | readonly { timestamp?: number | undefined; line?: number | undefined; label: string; category: Category }[]
    | undefined;
  output?: string | undefined;
}

/** Writes a caller's own markers. A line is looked up in the transcript, and wins over a timestamp. */
export async function markCast({ path, markers = [], remove = [], output }: MarkRequest, context: Context) {
  if (markers.length + remove.length === 0)
    throw new WatchmateError("usage", "There is nothing to add or remove.", "Give markers, remove or both.");
  const recording = await openRecording(resolvePath(path, context), context.signal);
  const needsLines = markers.some(({ line }) => line !== undefined);
  const transcript = needsLines ? (await loadReplay(recording, context)).transcript : undefined;
  const timed = markers.map(({ line, label, category, timestamp: given }, index): Marker => {
    const timestamp = transcript && line !== undefined ? timeOfLine(transcript, line) : given;
    if (timestamp !== undefined) return { timestamp, label: toLabel(label), category };
    const fault =
      line === undefined ? "has neither timestamp nor line" : `names line ${line} of ${transcript?.lineCount}`;
    throw new WatchmateError(
      "usage",
      `markers[${index}] ${fault}. Nothing was written.`,
      "Give seconds from the start, or a line as read_cast numbers it.",
    );
  });
  return writeMarkers(recording, { markers: timed, remove, output }, context);
}
