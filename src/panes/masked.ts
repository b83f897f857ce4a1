import type { Snapshot } from "../agents/kit/snapshot.js";
import { mapStrings, redact, redactArguments, redactLines } from "../text/redact.js";
import type { Inspection } from "./inspect.js";

/** Capture this many rows more than are shown: a secret is known by its start, which may have scrolled off. */
export const ROWS_FOR_MASKING = 20;

/** The screen with the last `historyLines` above it, masked together with the rows before those. */
export function maskedScreen(
  { snapshot, scrollback }: Pick<Inspection, "snapshot" | "scrollback">,
  historyLines = 0,
): string {
  const history = scrollback?.split("\n") ?? [];
  const rows = redactLines([...history, ...snapshot.screen.split("\n")]);
  return rows.slice(Math.max(0, history.length - historyLines)).join("\n");
}

export function maskedSnapshot(seen: Pick<Inspection, "snapshot" | "scrollback">): Snapshot {
  const { snapshot } = seen;
  return {
    ...mapStrings(snapshot, redact),
    screen: maskedScreen(seen),
    processes: snapshot.processes.map(redactArguments),
  };
}
