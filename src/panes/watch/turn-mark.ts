import path from "node:path";
import { prose, unspaced } from "../../agents/kit/rows.js";
import type { Context } from "../../core/context.js";
import { DiskCache } from "../../system/cache.js";
import { sha256 } from "../../text/format.js";
import type { Inspection } from "../inspect.js";
import type { Pane } from "../multiplexers/multiplexer.js";

/** Left by a nudge that starts or resumes a turn, so that a watch in any process does not take the idle screen before it for its end. */
export interface TurnMark {
  atMs: number;
  /** How the conversation ended before the nudge. */
  tail: string;
}

const marks = ({ cacheDir }: Context): DiskCache<TurnMark> =>
  new DiskCache(path.join(cacheDir, "turns"), { maxBytes: 1_000_000, maxFiles: 1000 });

/** Names a pane on disk, across processes. */
export function paneKey({ server, id }: Pane): string {
  return sha256(`${server}\0${id}`).slice(0, 16);
}

/** A digest of the conversation's end, which a change of width leaves alone. */
export function tailOf({ reading }: Inspection): string {
  return sha256(unspaced(prose(reading.transcript ?? [])).slice(-120)).slice(0, 10);
}

export function markTurnStart(seen: Inspection, context: Context): Promise<void> {
  return marks(context).set(paneKey(seen.pane), { atMs: context.now(), tail: tailOf(seen) });
}

export function readTurnMark(pane: Pane, context: Context): Promise<TurnMark | undefined> {
  return marks(context).get(paneKey(pane));
}
