import fs from "node:fs/promises";
import path from "node:path";
import type { Context } from "../../core/context.js";
import { pruneFolder, unlessMissing, writePrivateFile } from "../../system/files.js";
import { WatchmateError } from "../../text/errors.js";
import { sha256 } from "../../text/format.js";

/** For each pane id, a digest of the situation that the caller already knows of. */
export type Known = Map<string, string>;

const digestOf = (text: string): string => sha256(text).slice(0, 12);

/** A cursor names its content in the cache, so it stays short for any number of panes and works in any process. */
export async function saveCursor(known: Known, context: Context): Promise<string> {
  const text = JSON.stringify([...known]);
  const folder = path.join(context.cacheDir, "cursors");
  await writePrivateFile(path.join(folder, digestOf(text)), text, { durable: false });
  await pruneFolder(folder, { maxBytes: 5_000_000, maxFiles: 500 });
  return digestOf(text);
}

export async function loadCursor(cursor: string, context: Context): Promise<Known> {
  const file = path.join(context.cacheDir, "cursors", cursor);
  const text = /^[0-9a-f]{12}$/.test(cursor) ? await unlessMissing(fs.readFile(file, "utf8")) : undefined;
  if (text !== undefined && digestOf(text) === cursor) return new Map(JSON.parse(text));
  throw new WatchmateError("bad_cursor", "That cursor is unknown or has expired.", "Watch again without a cursor.");
}
