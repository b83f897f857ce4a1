import type { Context } from "../../../core/context.js";
import type { Obstacle } from "../multiplexer.js";
import type { ZellijSession } from "./client.js";

/** A terminal pane as zellij reports it. */
export interface ZellijPane {
  id: number;
  title: string;
  /** The command line that the pane was opened with, and that of its child. Either may be empty. */
  commands: [string, string];
  cwd?: string | undefined;
  obstacle?: Obstacle | undefined;
  unreadable?: string | undefined;
}

/** What differs between zellij 0.43 and the versions that can address a pane. `terminal` is such as `terminal_3`. */
export interface Dialect {
  /** Undefined when the session does not answer. */
  terminals(session: ZellijSession, context: Context): Promise<ZellijPane[] | undefined>;
  /** The visible rows, or with `full` also the history. Undefined when the pane cannot be read any more. */
  dump(session: ZellijSession, terminal: string, full: boolean, context: Context): Promise<string | undefined>;
  /** Runs a writing action, such as `write`, on the pane. False when it was not delivered. */
  write(
    session: ZellijSession,
    terminal: string,
    action: string,
    words: readonly string[],
    context: Context,
  ): Promise<boolean>;
  hasPaste: boolean;
}
