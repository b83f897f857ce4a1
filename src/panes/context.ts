import type { Context } from "../core/context.js";
import type { ProcessTable } from "../system/process-table.js";
import type { Pane } from "./multiplexers/multiplexer.js";

/** A call's context, with the answers that panes need from other domains. `workflows/caller.ts` makes one. */
export interface PaneContext extends Context {
  /** The caller's own pane, or undefined where that cannot be established. */
  readonly ownPaneAmong: (panes: readonly Pane[], processes: ProcessTable) => Promise<Pane | undefined>;
}
