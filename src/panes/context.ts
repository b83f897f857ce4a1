import type { DirectSession } from "../agents/kit/direct.js";
import type { LoggedTurn } from "../agents/kit/logged-turn.js";
import type { RunningAgent } from "../agents/kit/session.js";
import type { Context } from "../core/context.js";
import type { ProcessTable } from "../system/process-table.js";
import type { Pane } from "./multiplexers/multiplexer.js";

/** What the work on panes needs to know of sessions, which are another domain. */
export interface SessionLink {
  /** The sessions that agents tell of through their own channels. */
  directSessions(context: Context): Promise<DirectSession[]>;
  /** The caller's own pane, or undefined where that cannot be established. */
  ownPaneAmong(panes: readonly Pane[], processes: ProcessTable, context: Context): Promise<Pane | undefined>;
  /** What the log of a running agent says of its turn, or undefined where its session is not known. */
  turnIn(running: RunningAgent, context: Context): Promise<LoggedTurn | undefined>;
}

/** `paneContext` in the workflows makes one. */
export interface PaneContext extends Context {
  readonly sessions: SessionLink;
}
