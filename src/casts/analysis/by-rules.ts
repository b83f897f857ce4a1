import { setImmediate as nextTurn } from "node:timers/promises";
import { clip } from "../../text/format.js";
import { loadLooks } from "../looks.js";
import { type LineRange, linesOf, slicesOf, type Transcript } from "../transcript/store.js";
import type { Candidate } from "./curate.js";
import { stepReader } from "./rules/steps.js";
import { Storyline } from "./rules/storyline.js";

/** Finds markers with no model: prompts, plans, edits, commands, results, errors, commits, and how each turn ended. */
export async function findByRules(transcript: Transcript, range: LineRange, signal: AbortSignal): Promise<Candidate[]> {
  const readStep = stepReader((await loadLooks()).steps);
  const storylines = new Map<string, Storyline>();
  for (const slice of slicesOf(range)) {
    for (const line of linesOf(transcript, slice)) {
      // The pane at the top left carries on from the screen before it was split.
      const pane = line.pane?.replace(/^(?:top left|top|left)$/, "") ?? "";
      const storyline = storylines.get(pane) ?? new Storyline(readStep);
      storylines.set(pane, storyline);
      storyline.read(line);
    }
    await nextTurn(undefined, { signal });
  }
  return [...storylines.values()].flatMap((storyline) => storyline.finish()).sort((a, b) => a.line - b.line);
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
