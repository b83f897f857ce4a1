import path from "node:path";
import * as z from "zod";
import type { Context } from "../../core/context.js";
import { pruneFolder, readSmallText, writePrivateFile } from "../../system/files.js";
import { errorCode } from "../../text/errors.js";
import { parseJson } from "../../text/json.js";
import { eventKey, type MarkerEvent } from "./plan.js";

const MAX_MARKERS = 5000;
const MAX_RECORD_BYTES = 4 * 2 ** 20;

const stored = z.object({
  version: z.literal(1),
  markers: z.array(z.object({ micros: z.number(), text: z.string() })),
});

/** The markers that analyses have written into a recording. Without a readable record, none may be replaced. */
export async function readRecord(identity: string, context: Context): Promise<MarkerEvent[]> {
  try {
    const text = await readSmallText(fileOf(identity, context), "marker record", MAX_RECORD_BYTES);
    return stored.safeParse(parseJson(text)).data?.markers ?? [];
  } catch (error) {
    if (errorCode(error) === "not_found") return [];
    throw error;
  }
}

/** A record is named by the hash of the output. Copies of a recording share it, so an analysis only ever adds to it. */
export async function writeRecord(identity: string, events: readonly MarkerEvent[], context: Context): Promise<void> {
  const distinct = new Map(events.map(({ micros, text }) => [eventKey({ micros, text }), { micros, text }]));
  const file = fileOf(identity, context);
  await writePrivateFile(file, JSON.stringify({ version: 1, markers: [...distinct.values()].slice(-MAX_MARKERS) }));
  await pruneFolder(path.dirname(file), { maxBytes: 64 * 2 ** 20, maxFiles: 5000 });
}

function fileOf(identity: string, context: Context): string {
  return path.join(context.stateDir, "cast-markers", `${identity}.json`);
}
