import { LRUCache } from "lru-cache";
import type { Snapshot } from "../../agents/kit/snapshot.js";
import { driversFor, type PaneReading, programOf, readPane } from "./index.js";

/** Most panes are as they were at the last look. A reading is pure, so it is kept with all that it depended on. */
const remembered = new LRUCache<string, { screen: string; rest: string; read: PaneReading }>({ max: 1000 });

export async function readRemembered(pane: string, snapshot: Snapshot): Promise<PaneReading> {
  const { screen, taken_ms, ...others } = snapshot;
  // The time matters only to a log with an open turn.
  const rest = JSON.stringify([others, snapshot.log?.running && taken_ms]);
  const last = remembered.get(pane);
  if (last?.screen === screen && last.rest === rest) return last.read;
  const read = readPane(snapshot, await driversFor(programOf(snapshot)));
  remembered.set(pane, { screen, rest, read });
  return read;
}
