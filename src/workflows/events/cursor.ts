import path from "node:path";
import { LRUCache } from "lru-cache";
import { type Context, perHost } from "../../core/context.js";
import type { KnownPanes } from "../../panes/watch/tracker.js";
import type { OwnerWatch } from "../../supervisor/attendance.js";
import { DiskCache } from "../../system/cache.js";
import { WatchmateError } from "../../text/errors.js";
import { sha256 } from "../../text/format.js";

/** What a caller has been told. A stream of events brings it up to date as it reports. */
export interface Cursor {
  panes: KnownPanes;
  /** Stands for the open questions that were reported. */
  questions: string;
  /** The items of the inbox that a supervisor has reported, and what it knows of the owner. */
  supervised?: { reported: string[]; owner: OwnerWatch } | undefined;
}

const stored = ({ cacheDir }: Context): DiskCache<Cursor> =>
  new DiskCache(path.join(cacheDir, "cursors"), { maxBytes: 5_000_000, maxFiles: 500 });
/** With these a wait goes on in the same process even when the disk is full. */
const remembered = perHost(() => new LRUCache<string, Cursor>({ max: 50 }));

/** A token names its content in the cache, so it stays short for any number of panes and works in any process. */
export async function saveCursor(cursor: Cursor, context: Context): Promise<string> {
  const token = sha256(JSON.stringify([[...cursor.panes], cursor.questions, cursor.supervised])).slice(0, 12);
  remembered(context).set(token, structuredClone(cursor));
  await stored(context).set(token, cursor);
  return token;
}

/** Without a token, the cursor of a caller who has been told nothing. */
export async function loadCursor(token: string | undefined, context: Context): Promise<Cursor> {
  if (!token) return { panes: new Map(), questions: "" };
  const cursor = /^[0-9a-f]{12}$/.test(token) && (remembered(context).get(token) ?? (await stored(context).get(token)));
  if (cursor) return structuredClone(cursor);
  throw new WatchmateError("bad_cursor", "That cursor is unknown or has expired.", "Watch again without a cursor.");
}
