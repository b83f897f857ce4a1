// Whether a screen keeps changing. It is asked only where nothing else tells a running turn from an idle agent.
import { LRUCache } from "lru-cache";
import { type Context, perHost } from "../core/context.js";
import { progressOf } from "./identity.js";
import type { Inspection } from "./inspection.js";
import { paneKey } from "./multiplexers/multiplexer.js";

/** The least time between two looks that shows a screen to hold still. */
export const SECOND_LOOK_MS = 700;
/** A stream can pause this long. */
const PAUSE_MS = 2000;
const FORGOTTEN_AFTER_MS = 10_000;

interface ScreenSample {
  digest: string;
  firstMs: number;
  lastMs: number;
  changed: boolean;
}

const sightings = perHost(() => new LRUCache<string, ScreenSample>({ max: 2000 }));

export function dependsOnMotion({ program, reading, pane }: Inspection): boolean {
  const inDoubt = reading.evidence.includes("layout") || reading.tentative === true;
  return (
    program.role === "agent" &&
    !pane.unreadable &&
    inDoubt &&
    !reading.dialog &&
    ["idle", "unknown"].includes(reading.state)
  );
}

/** Undefined when only another look can tell. */
export function isChanging(seen: Inspection, context: Context): boolean | undefined {
  const nowMs = performance.now();
  const digest = progressOf(seen);
  const earlier = sightings(context).get(paneKey(seen.pane));
  const recent = earlier && nowMs - earlier.lastMs < FORGOTTEN_AFTER_MS ? earlier : undefined;
  const sighting =
    recent?.digest === digest
      ? { ...recent, lastMs: nowMs }
      : { digest, firstMs: nowMs, lastMs: nowMs, changed: recent !== undefined };
  sightings(context).set(paneKey(seen.pane), sighting);
  // The multiplexer gives the time of the last output to the second.
  if (context.now() - (seen.pane.activeAtMs ?? Number.POSITIVE_INFINITY) > PAUSE_MS + 1000) return false;
  if (sighting.changed) return nowMs - sighting.firstMs < PAUSE_MS;
  return nowMs - sighting.firstMs >= SECOND_LOOK_MS ? false : undefined;
}
