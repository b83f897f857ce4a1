import { WatchmateError } from "../../text/errors.js";
import { parseMarkerText } from "../markers.js";
import { safeLabel } from "../transcript/replay.js";
import type { Existing } from "./plan.js";

/** Names markers by their time, their label or both. */
export interface Unwanted {
  timestamp?: number | undefined;
  label?: string | undefined;
}

/** The markers that are named. An entry that names none is an error, so that a slip does not pass for a removal. */
export function findUnwanted(existing: readonly Existing[], unwanted: readonly Unwanted[]): Existing[] {
  const named = unwanted.flatMap(({ timestamp, label }, index) => {
    const alike = existing.filter(
      ({ text }) =>
        label === undefined ||
        [text, safeLabel(text)].some((each) => each === label || parseMarkerText(each).label === label),
    );
    const found = timestamp === undefined ? alike : atTime(alike, timestamp);
    if (found.length > 0 && (timestamp !== undefined || label !== undefined)) return found;
    throw new WatchmateError(
      "usage",
      `remove[${index}] names no marker in the file. Nothing was written.`,
      "Give a timestamp in seconds or a whole label, as read_cast lists them.",
    );
  });
  return [...new Set(named)];
}

/** The markers at this very time, or else those within the second that a clock time such as 1:35 stands for. */
function atTime(markers: readonly Existing[], seconds: number): Existing[] {
  const exact = markers.filter(({ micros }) => Math.abs(micros / 1e6 - seconds) < 0.001);
  return exact.length > 0 ? exact : markers.filter(({ micros }) => Math.floor(micros / 1e6) === seconds);
}
