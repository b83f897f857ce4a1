import { statSync } from "node:fs";
import type { FileHandle } from "node:fs/promises";
import { LRUCache } from "lru-cache";
import type { LogSource } from "../../agents/kit/log-source.js";
import { type Context, perHost } from "../../core/context.js";
import { databaseStamp, stampOf } from "../discovery/stamp.js";
import type { Session } from "../model.js";
import { type FileFingerprint, linesOf, onlyGrew, readLineRuns, takeFingerprint, withFile } from "../reading/lines.js";
import { logKey } from "../reading/reader.js";
import { decodeLines, LOG_START, type RecordBatch } from "../reading/records.js";
import { readRows, streamLog } from "../reading/whole-log.js";
import { sourceOf } from "../sources.js";
import { TurnTracker } from "./tracker.js";

const FIRST_BYTES = 128 * 1024;
/** A turn's start is sought this far back. A call that still waits is never followed by so much. */
const ENOUGH_BYTES = 2 * 1024 * 1024;
const LAST_MESSAGES = 12;

interface Tail {
  stamp: string | undefined;
  tracker: TurnTracker;
  /** For JSON lines: where to go on after an append. */
  resume?: { fingerprint: FileFingerprint; offset: number };
}

const tailsOf = perHost(() => new LRUCache<string, Promise<Tail | undefined>>({ max: 500 }));

/** How the last turn stands now. A log that has not changed costs a stat, and one that grew costs its new lines. */
export async function readTail(session: Session, context: Context): Promise<TurnTracker | undefined> {
  const tails = tailsOf(context);
  const key = logKey(session);
  // Readings of one log run one after another, since each goes on from the last. One that failed starts afresh.
  const reading = Promise.allSettled([tails.get(key)]).then(([before]) =>
    refresh(session, before.status === "fulfilled" ? before.value : undefined, context),
  );
  tails.set(key, reading);
  return (await reading)?.tracker;
}

async function refresh(session: Session, known: Tail | undefined, context: Context): Promise<Tail | undefined> {
  const source = await sourceOf(session.agent);
  const stats = statSync(session.path, { throwIfNoEntry: false });
  if (!source || !stats?.isFile()) return undefined;
  const stamp = session.storage === "database" ? databaseStamp(session.path) : stampOf(stats);
  if (stamp && known?.stamp === stamp) return known;
  if (session.storage === "lines") {
    return withFile(session.path, async (file) => ({
      stamp,
      ...(await follow(file, known, session, source, context)),
    }));
  }
  const tracker = new TurnTracker(session.parent !== undefined);
  if (session.storage === "database") feed(tracker, await readRows(session, source, context, LAST_MESSAGES));
  else for await (const batch of streamLog(session, context)) feed(tracker, batch);
  return { stamp, tracker };
}

async function follow(
  file: FileHandle,
  known: Tail | undefined,
  session: Session,
  source: LogSource,
  { signal }: Context,
): Promise<Omit<Tail, "stamp">> {
  const fingerprint = await takeFingerprint(file);
  const readFrom = async (start: number, tracker: TurnTracker): Promise<Omit<Tail, "stamp">> => {
    let [offset, last] = [start, { ...LOG_START, timeMs: tracker.lastMs }];
    // A line that the start cuts is no record, and is passed over like any other.
    for await (const run of readLineRuns(file, start, signal)) {
      const batch = decodeLines(linesOf(run.data), last, source);
      if (!run.finished && batch.skipped > 0) break;
      feed(tracker, batch);
      [offset, last] = [run.offset + run.bytes, batch.last];
    }
    return { tracker, resume: { fingerprint, offset } };
  };
  const resume = known?.resume;
  if (
    resume &&
    fingerprint.size - resume.offset < ENOUGH_BYTES &&
    (await onlyGrew(file, resume.fingerprint, fingerprint))
  ) {
    return readFrom(resume.offset, known.tracker);
  }
  for (let bytes = FIRST_BYTES; ; bytes *= 4) {
    const tail = await readFrom(Math.max(0, fingerprint.size - bytes), new TurnTracker(session.parent !== undefined));
    const { sawBoundary, prompt, lastMs } = tail.tracker;
    if ((sawBoundary && prompt) || bytes >= fingerprint.size || (bytes >= ENOUGH_BYTES && lastMs > 0)) return tail;
    if (bytes >= 64 * ENOUGH_BYTES) return tail;
  }
}

function feed(tracker: TurnTracker, { records }: RecordBatch): void {
  for (const { drafts, timeMs } of records) for (const draft of drafts) tracker.take(draft, timeMs);
}
