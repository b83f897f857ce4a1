import path from "node:path";
import type { Context } from "../../core/context.js";
import { DiskCache } from "../../system/cache.js";
import { tailOf } from "../identity.js";
import type { Inspection } from "../inspect.js";
import { type Pane, paneKey } from "../multiplexers/multiplexer.js";

/** Left by a nudge that starts or resumes a turn, so that a watch in any process does not take the idle screen before it for its end. */
export interface TurnMark {
  atMs: number;
  /** How the conversation ended before the nudge. */
  tail: string;
  /** The turn was interrupted, or is the first of an agent that is only starting. */
  stage?: "over" | "launch";
}

const marks = ({ cacheDir }: Context): DiskCache<TurnMark> =>
  new DiskCache(path.join(cacheDir, "turns"), { maxBytes: 1_000_000, maxFiles: 1000 });

export function markTurnStart(seen: Inspection, context: Context): Promise<void> {
  return marks(context).set(paneKey(seen.pane), { atMs: context.now(), tail: tailOf(seen) });
}

/** After an interruption no turn is on its way, whatever the last nudge started. */
export function forgetTurnStart(pane: Pane, context: Context): Promise<void> {
  return marks(context).set(paneKey(pane), { atMs: context.now(), tail: "", stage: "over" });
}

export function markLaunch(pane: Pane, atMs: number, context: Context): Promise<void> {
  return marks(context).set(paneKey(pane), { atMs, tail: "", stage: "launch" });
}

export function readTurnMark(pane: Pane, context: Context): Promise<TurnMark | undefined> {
  return marks(context).get(paneKey(pane));
}
