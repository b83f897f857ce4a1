import type { Snapshot } from "../agents/kit/snapshot.js";
import type { Pane } from "./multiplexers/multiplexer.js";
import type { PaneProcess } from "./processes/foreground.js";
import type { Evaluation } from "./verdict.js";

/** One look at a pane. Nothing in it is redacted yet. */
export interface Inspection extends Evaluation {
  pane: Pane;
  snapshot: Snapshot;
  scrollback: string | undefined;
  /** Those in the foreground, outermost first. */
  processes: PaneProcess[];
  agentPid: number | undefined;
  /** When any look first found the pane as it is now. */
  shownSinceMs?: number;
  /** When its screen or its log last showed progress. */
  progressMs?: number;
}
