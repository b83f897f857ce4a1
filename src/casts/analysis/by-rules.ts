import { setImmediate as nextTurn } from "node:timers/promises";
import { loadLooks } from "../looks.js";
import { type LineRange, linesOf, slicesOf, type Transcript } from "../transcript/store.js";
import type { Candidate } from "./curate.js";
import { Storyline } from "./rules/storyline.js";

/** Finds markers with no model: prompts, plans, edits, commands, results, errors, commits, and how each turn ended. */
export async function findByRules(transcript: Transcript, range: LineRange, signal: AbortSignal): Promise<Candidate[]> {
  const { steps } = await loadLooks();
  const storylines = new Map<string, Storyline>();
  for (const slice of slicesOf(range)) {
    for (const line of linesOf(transcript, slice)) {
      // The pane at the top left carries on from the screen before it was split.
      const pane = line.pane?.replace(/^(?:top left|top|left)$/, "") ?? "";
      const storyline = storylines.get(pane) ?? new Storyline(steps);
      storylines.set(pane, storyline);
      storyline.read(line);
    }
    await nextTurn(undefined, { signal });
  }
  return [...storylines.values()].flatMap((storyline) => storyline.finish()).sort((a, b) => a.line - b.line);
}
