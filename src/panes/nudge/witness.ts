// What the general reader finds by layout is reported, but nothing is typed on it until a second witness agrees.
import type { Effect } from "../../agents/kit/screen-reading.js";
import { refusal } from "../../text/errors.js";
import type { Inspection } from "../inspect.js";

const LOOK = "Capture the pane to see what it shows, or ask the human.";

/** Whether the pane's state rests on the layout of its screen and on nothing else that would know. */
export function lacksWitness({ reading, snapshot }: Inspection): boolean {
  if (!reading.evidence.includes("layout")) return false;
  const { log, agent_status } = snapshot;
  if (reading.dialog) return agent_status?.status !== "waiting" && !log?.pending.length;
  const noCallPending = log !== undefined && (!log.running || (log.logs_pending && log.pending.length === 0));
  return !noCallPending && agent_status?.status !== "idle" && agent_status?.status !== "busy";
}

export function requireWitnessForText(seen: Inspection): void {
  if (!lacksWitness(seen)) return;
  throw refusal(
    "unknown_screen",
    `${seen.pane.id} is read only by its layout, and no log or status file shows that no dialog is waiting.`,
    LOOK,
  );
}

export function requireWitnessForAnswer(seen: Inspection, effect: Effect): void {
  const grants = effect === "allow_once" || effect === "allow_always";
  if (!lacksWitness(seen) && !(grants && seen.reading.evidence.includes("layout") && !seen.reading.dialog?.call))
    return;
  throw refusal(
    "unknown_screen",
    `the dialog in ${seen.pane.id} is read only by its layout, and no logged call confirms what it asks.`,
    LOOK,
  );
}
