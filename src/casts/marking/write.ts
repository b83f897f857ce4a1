import fs from "node:fs/promises";
import path from "node:path";
import type { Context } from "../../core/context.js";
import { unlessMissing } from "../../system/files.js";
import { withLock } from "../../system/lock.js";
import { WatchmateError } from "../../text/errors.js";
import { sha256 } from "../../text/format.js";
import { revisionOf } from "../format/bytes.js";
import { openRecording, type Recording } from "../format/recording.js";
import { type Marker, markerText } from "../markers.js";
import { safeLabel } from "../transcript/replay.js";
import { isSame, type MarkerEvent, planEdit, survey } from "./plan.js";
import { readRecord, writeRecord } from "./record.js";
import { findUnwanted, type Unwanted } from "./remove.js";
import { replaceFile } from "./replace-file.js";
import { rewrite } from "./rewrite.js";
import { chooseTarget, occupied, type Target } from "./target.js";
import { refuseIfBeingRecorded, stillRecording } from "./writers.js";

export interface WriteRequest {
  markers: readonly Marker[];
  remove?: readonly Unwanted[];
  output: string | undefined;
  /** Given by an analysis: whether it covered a moment, and so replaces an earlier analysis's markers there. */
  covers?: (seconds: number) => boolean;
}

/** A time that is rounded up for display may lie this far past the end. */
const END_TOLERANCE_SECONDS = 1;

/** Adds and removes markers in a recording, or in a copy of it, and changes nothing else. */
export async function writeMarkers(recording: Recording, request: WriteRequest, context: Context) {
  const { file } = await chooseTarget(recording, request.output, context);
  const lock = path.join(context.stateDir, "locks", `cast-${sha256(file).slice(0, 32)}`);
  return withLock(lock, { signal: context.signal, what: file }, async () => {
    // Whoever held the lock may have replaced the file.
    const source = await openRecording(recording.file, context.signal);
    return writeLocked(source, await chooseTarget(source, request.output, context), request, context);
  });
}

async function writeLocked(
  source: Recording,
  target: Target,
  { markers, remove = [], covers }: WriteRequest,
  context: Context,
) {
  const options = { signal: context.signal };
  const wanted = markers.map((marker) => ({ micros: Math.round(marker.timestamp * 1e6), text: markerText(marker) }));
  // The copy that an earlier call made keeps its markers.
  const base = (target.kind === "sibling" && target.present) || source;
  const found = await survey(base, wanted, options);
  if (base !== source && found.identity !== (await survey(source, [], options)).identity) {
    throw occupied(target.file, "holds another recording");
  }
  refuseLate(wanted, found.seconds);
  const recorded = covers ? await readRecord(found.identity, context) : [];
  const unwanted = findUnwanted(found.existing, remove);
  const edit = planEdit(
    found,
    recorded.filter(({ micros }) => covers?.(micros / 1e6)),
    unwanted,
  );
  const isCopy = target.kind !== "in_place" && base === source;
  const before = isCopy && target.present ? await survey(target.present, [], options) : undefined;
  if (isCopy || edit.add.length + edit.remove.length > 0) {
    await replaceFile(target.file, {
      like: (target.present ?? source).stats,
      gzip: isCopy ? target.file.endsWith(".gz") : base.compression === "gzip",
      fill: (write) => rewrite(base, edit, options, write),
      beforeRename: async () => {
        if (covers) await writeRecord(found.identity, [...recorded, ...edit.add], context);
        await refuseIfChanged(target.file, isCopy ? target.present : base, context);
      },
    });
  }
  const overwrote = before !== undefined && before.identity !== found.identity;
  // An earlier copy of the same recording may have had markers that the new one lacks.
  const lost = (overwrote ? [] : (before?.existing ?? [])).filter(
    (old) => ![...found.existing, ...edit.add].some((kept) => isSame(old, kept)),
  );
  const replaced = [...edit.remove.filter((marker) => !unwanted.includes(marker)), ...lost];
  return {
    path: target.file,
    added: listed(edit.add),
    already_present: markers.length - edit.add.length,
    replaced: replaced.length,
    ...(replaced.length > 0 && { replaced_markers: listed(replaced) }),
    ...(unwanted.length > 0 && { removed: listed(unwanted) }),
    ...(overwrote && { overwrote_other_recording: true }),
  };
}

function listed(markers: readonly MarkerEvent[]): { timestamp: number; label: string }[] {
  return markers.map(({ micros, text }) => ({ timestamp: micros / 1e6, label: safeLabel(text) }));
}

function refuseLate(wanted: readonly MarkerEvent[], seconds: number): void {
  const late = wanted.find(({ micros }) => micros / 1e6 > seconds + END_TOLERANCE_SECONDS);
  if (!late) return;
  throw new WatchmateError(
    "usage",
    `A marker at ${late.micros / 1e6} s lies after the recording's end at ${seconds} s. Nothing was written.`,
    "Give timestamp in seconds from the start, or line as read_cast numbers it.",
  );
}

async function refuseIfChanged(file: string, before: Recording | undefined, context: Context): Promise<void> {
  if (before) await refuseIfBeingRecorded(file, context);
  const now = await unlessMissing(fs.stat(file));
  if ((now && revisionOf(now)) !== (before && revisionOf(before.stats)))
    throw stillRecording(file, "it changed during the call");
}
