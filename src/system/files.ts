import type { Stats } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import { decodeText } from "../text/decode.js";
import { errorCode, WatchmateError } from "../text/errors.js";

/** An absolute path from one that a caller typed, which may be relative or start with `~`. */
export function resolvePath(given: string, place: { cwd: string; home: string }): string {
  return path.resolve(
    place.cwd,
    given.replace(/^~(?=$|\/)/, () => place.home),
  );
}

/** The result of a file operation, or undefined when the file is not there. Other failures are thrown. */
export async function unlessMissing<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Refuses a missing path, a folder, a FIFO or a device before anything opens it. `what` is such as "recording". */
export async function statRegularFile(file: string, what: string): Promise<Stats> {
  const stats = await unlessMissing(fs.stat(file));
  if (!stats) throw new WatchmateError("not_found", `There is no ${what} at ${file}.`, "Check the path.");
  if (stats.isFile()) return stats;
  const kind = stats.isDirectory() ? "a folder" : "a pipe, socket or device";
  throw new WatchmateError("not_a_file", `${file} is ${kind}, not a ${what}.`, "Give the path of a regular file.");
}

/** A small text file whole, in UTF-8 or UTF-16, without its BOM and with LF line ends. */
export async function readSmallText(file: string, what: string, maxBytes: number): Promise<string> {
  const { size } = await statRegularFile(file, what);
  if (size > maxBytes) {
    throw new WatchmateError(
      "too_large",
      `${file} has ${size} bytes; a ${what} may have ${maxBytes}.`,
      "Shorten it, or check the path.",
    );
  }
  return decodeText(await fs.readFile(file)).replace(/\r\n?/g, "\n");
}

export async function makePrivateFolder(folder: string): Promise<void> {
  await fs.mkdir(folder, { recursive: true, mode: 0o700 });
}

/** Replaces a file atomically, readable by the user alone, and makes its folder. `durable: false` skips the fsync. */
export async function writePrivateFile(file: string, data: string | Buffer, { durable = true } = {}): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  await makePrivateFolder(path.dirname(file));
  await writeFileAtomic(file, data, { mode: 0o600, fsync: durable });
}

/** Deletes the least recently written files of a flat folder until it is within both bounds. */
export async function pruneFolder(folder: string, bounds: { maxBytes: number; maxFiles: number }): Promise<void> {
  const names = (await unlessMissing(fs.readdir(folder))) ?? [];
  const entries = await Promise.all(
    names.map(async (name) => ({ name, stats: await unlessMissing(fs.stat(path.join(folder, name))) })),
  );
  const files = entries.flatMap(({ name, stats }) => (stats?.isFile() ? [{ name, stats }] : []));
  let bytes = 0;
  for (const [index, { name, stats }] of files.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs).entries()) {
    bytes += stats.size;
    if (index >= bounds.maxFiles || bytes > bounds.maxBytes) await fs.rm(path.join(folder, name), { force: true });
  }
}
