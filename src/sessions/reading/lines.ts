import fs, { type FileHandle } from "node:fs/promises";
import { WatchmateError } from "../../text/errors.js";
import { sha256 } from "../../text/format.js";

export const RUN_BYTES = 256 * 1024;
export const MAX_LINE_BYTES = 32 * 1024 * 1024;
export const NEWLINE = 10;
/** Every record is longer than this. Shorter lines are allowed, but not by the million. */
const MIN_BYTES_PER_LINE = 32;
const MAX_SHORT_LINES = 1_000_000;
const FINGERPRINT_BYTES = 4096;

/** Some consecutive lines of a file. */
export interface LineRun {
  offset: number;
  /** Whole lines, valid until the next run is asked for. Absent for one line that is too long to hold. */
  data: Buffer | undefined;
  bytes: number;
  /** False for a last line that has no line end yet. */
  finished: boolean;
}

/** A file from `offset` on, cut at line ends. */
export async function* readLineRuns(file: FileHandle, from: number, signal: AbortSignal): AsyncGenerator<LineRun> {
  let buffer = Buffer.allocUnsafe(RUN_BYTES);
  let wanted = RUN_BYTES;
  let offset = from;
  let passedOver = 0;
  while (true) {
    signal.throwIfAborted();
    if (buffer.length < wanted) buffer = Buffer.allocUnsafe(wanted);
    const { bytesRead } = await file.read(buffer, 0, wanted, offset + passedOver);
    const data = buffer.subarray(0, bytesRead);
    const end = (passedOver > 0 ? data.indexOf(NEWLINE) : data.lastIndexOf(NEWLINE)) + 1;
    if (end === 0 && bytesRead === wanted) {
      if (wanted < MAX_LINE_BYTES) wanted *= 2;
      else passedOver += bytesRead;
      continue;
    }
    const bytes = passedOver + (end || bytesRead);
    if (bytes > 0) yield { offset, bytes, data: passedOver ? undefined : data.subarray(0, bytes), finished: end > 0 };
    if (end === 0) return;
    offset += bytes;
    passedOver = 0;
    wanted = RUN_BYTES;
  }
}

/** The lines of a run. One that is too long stands as a line that is no record, to be counted as skipped. */
export function linesOf(data: Buffer | undefined): string[] {
  if (!data) return ["too long"];
  // Line by line, because one wide character would make the whole run a slower two-byte string.
  const lines: string[] = [];
  for (let start = 0; start < data.length; ) {
    const newline = data.indexOf(NEWLINE, start);
    const end = newline < 0 ? data.length : newline;
    lines.push(data.toString("utf8", start, end));
    start = end + 1;
  }
  return lines;
}

/** `lines` and `bytes` are those of the log so far. */
export function refuseIfMostlyEmpty(path: string, lines: number, bytes: number): void {
  if (lines <= MAX_SHORT_LINES + bytes / MIN_BYTES_PER_LINE) return;
  throw new WatchmateError(
    "bad_log",
    `${path} has over a million lines that hold next to nothing.`,
    "Check that it is a session log.",
  );
}

export async function withFile<T>(path: string, work: (file: FileHandle) => Promise<T>): Promise<T> {
  const file = await fs.open(path);
  try {
    return await work(file);
  } finally {
    await file.close();
  }
}

export async function readAt(file: FileHandle, offset: number, bytes: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(bytes), 0, bytes, offset);
  return buffer.subarray(0, bytesRead);
}

/** A file as it was when it was last read. */
export interface FileFingerprint {
  inode: number;
  size: number;
  mtimeMs: number;
  fingerprint: string;
}

export async function takeFingerprint(file: FileHandle): Promise<FileFingerprint> {
  const { ino: inode, size, mtimeMs } = await file.stat();
  return { inode, size, mtimeMs, fingerprint: await fingerprint(file, size) };
}

/** Whether all that was read then is still in place, so that only the rest has to be read. */
export async function onlyGrew(file: FileHandle, then: FileFingerprint, now: FileFingerprint): Promise<boolean> {
  if (now.inode !== then.inode || now.size < then.size) return false;
  if (now.size === then.size && now.mtimeMs !== then.mtimeMs) return false;
  return (await fingerprint(file, then.size)) === then.fingerprint;
}

async function fingerprint(file: FileHandle, size: number): Promise<string> {
  const bytes = Math.min(size, FINGERPRINT_BYTES);
  return sha256(Buffer.concat([await readAt(file, 0, bytes), await readAt(file, size - bytes, bytes)]));
}
