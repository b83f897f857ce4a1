import { setImmediate as nextTurn } from "node:timers/promises";
import { clip } from "../../text/format.js";
import { loadLooks } from "../looks.js";
import { linesOf, slicesOf, type Transcript, type TranscriptRange } from "../transcript/store.js";
import type { MarkerCandidate } from "./curate.js";
import { MarkerCollector } from "./rules/marker-collector.js";
import { stepReader } from "./rules/steps.js";

/** Finds markers with no model: prompts, plans, edits, commands, results, errors, commits, and how each turn ended. */
export async function findByRules(
  transcript: Transcript,
  range: TranscriptRange,
  signal: AbortSignal,
): Promise<MarkerCandidate[]> {
  const readStep = stepReader((await loadLooks()).steps);
  const collectors = new Map<string, MarkerCollector>();
  for (const slice of slicesOf(range)) {
    for (const line of linesOf(transcript, slice)) {
      // The pane at the top left carries on from the screen before it was split.
      const pane = line.pane?.replace(/^(?:top left|top|left)$/, "") ?? "";
      const collector = collectors.get(pane) ?? new MarkerCollector(readStep);
      collectors.set(pane, collector);
      collector.read(line);
    }
    await nextTurn(undefined, { signal });
  }
  return [...collectors.values()].flatMap((collector) => collector.finish()).sort((a, b) => a.line - b.line);
}

const REQUEST_SEARCH_LINES = 2000;
const MAX_REQUEST_CHARS = 400;

/** The first prompt of the recording, with its further rows. */
export async function firstRequest(transcript: Transcript): Promise<string | undefined> {
  const readStep = stepReader((await loadLooks()).steps);
  let request: string | undefined;
  for (const { text } of linesOf(transcript, { first: 1, last: REQUEST_SEARCH_LINES })) {
    const row = text.trim().slice(0, MAX_REQUEST_CHARS);
    const step = readStep(row);
    if (request === undefined) request = step?.kind === "prompt" ? step.text : undefined;
    else if (step || !text.startsWith(" ") || request.length > MAX_REQUEST_CHARS) break;
    else request += ` ${row}`;
  }
  return request && clip(request, MAX_REQUEST_CHARS);
}
