import fs from "node:fs/promises";
import path from "node:path";
import { prose, unspaced } from "../../agents/kit/rows.js";
import type { Context } from "../../core/context.js";
import { pruneFolder, unlessMissing, writePrivateFile } from "../../system/files.js";
import { sha256 } from "../../text/format.js";
import type { Inspection } from "../inspect.js";
import type { Pane } from "../multiplexers/multiplexer.js";

/** Left by a nudge that starts or resumes a turn, so that a watch in any process does not take the idle screen before it for its end. */
export interface TurnMark {
  atMs: number;
  /** How the conversation ended before the nudge. */
  tail: string;
}

/** Names a pane on disk, across processes. */
export function paneKey({ server, id }: Pane): string {
  return sha256(`${server}\0${id}`).slice(0, 16);
}

/** A digest of the conversation's end, which a change of width leaves alone. */
export function tailOf({ reading }: Inspection): string {
  return sha256(unspaced(prose(reading.transcript ?? [])).slice(-120)).slice(0, 10);
}

export async function markTurnStart(seen: Inspection, context: Context): Promise<void> {
  const folder = path.join(context.cacheDir, "turns");
  await writePrivateFile(path.join(folder, paneKey(seen.pane)), `${context.now()} ${tailOf(seen)}`, { durable: false });
  await pruneFolder(folder, { maxBytes: 1_000_000, maxFiles: 1000 });
}

export async function readTurnMark(pane: Pane, context: Context): Promise<TurnMark | undefined> {
  const text = await unlessMissing(fs.readFile(path.join(context.cacheDir, "turns", paneKey(pane)), "utf8"));
  const [at, tail] = text?.split(" ") ?? [];
  return tail === undefined ? undefined : { atMs: Number(at), tail };
}
