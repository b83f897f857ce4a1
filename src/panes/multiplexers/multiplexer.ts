import type { DirectSession } from "../../agents/kit/direct.js";
import type { Snapshot } from "../../agents/kit/snapshot.js";
import type { Context } from "../../core/context.js";
import type { ProcessTable } from "../../system/process-table.js";
import { sha256 } from "../../text/format.js";

/** Lists, captures and sends. Every decision on whether to send is made above it. */
export interface Multiplexer {
  name: string;
  /** Empty when no server runs. Throws the code `not_installed` when the program is missing. */
  list(context: Context, processes: ProcessTable): Promise<Pane[]>;
  /** By pane id. A pane that has gone is left out. */
  capture(panes: readonly Pane[], context: Context, scrollbackLines?: number): Promise<Map<string, Capture>>;
  /** False when nothing was sent, because the pane stopped taking input or no longer shows what it must. */
  send(pane: Pane, input: PaneInput, context: Context): Promise<boolean>;
  /** Throws for text that this multiplexer cannot carry safely. */
  refuseText?(text: string, maybePassword: boolean): void;
  /** When a person who is looking at this pane last pressed a key. */
  lastTypedMs?(pane: Pane, context: Context): Promise<number | undefined>;
  /** Undoes a person's scrolling, for a multiplexer that captures what they have scrolled to. */
  showPresent?(pane: Pane, context: Context): Promise<void>;
  /** Waits up to `maxMs` for output or a change of panes after `sinceMs`. `panes` are all those of one server. */
  awaitActivity?(panes: readonly Pane[], sinceMs: number, maxMs: number, context: Context): Promise<void>;
}

export interface Pane {
  /** Opaque, and unique among all multiplexers. */
  id: string;
  multiplexer: Multiplexer;
  /** Tells this server from others, and from a later one that uses the same ids. */
  server: string;
  /** What the multiplexer needs to reach the pane again, such as its socket. */
  address: string;
  /** More than one when sessions are grouped or a window is linked. */
  sessions: string[];
  location: string;
  /** The other names by which a caller may mean this pane. */
  aliases: string[];
  /** The pane's first process. */
  pid?: number | undefined;
  command: string;
  cwd?: string | undefined;
  title: string;
  /** The device of its terminal. */
  terminal?: string | undefined;
  /** When its window last had output, to the second. Given only by a multiplexer that has `awaitActivity`. */
  activeAtMs?: number | undefined;
  /** The environment names this pane as the one in which watchmate was started. */
  inEnvironment?: boolean;
  /** Why input would be lost or misdirected. */
  obstacle?: Obstacle | undefined;
  /** Why the pane can be neither read nor nudged, and what would help. */
  unreadable?: string | undefined;
  /** Set where this stands for an agent that has no pane. */
  direct?: DirectSession | undefined;
}

/** A `mirror` shows another watched pane. Taken for an agent, it would get a second answer to each dialog. */
export type Obstacle = "dead" | "mirror" | "input_off" | "synchronized" | "copy_mode";

export interface Capture extends Pick<Snapshot, "cols" | "rows" | "cursor" | "alternate_screen" | "screen"> {
  /** The lines above the screen that were asked for. */
  scrollback?: string | undefined;
}

/** One key by its tmux name, or one paste. That is bracketed, unless it is to arrive as if `typed`. */
export type PaneInput = ({ key: string } | { paste: string; typed?: boolean | undefined }) & {
  /** Texts that the screen must still show. A multiplexer that can test this in the same step as it sends, does. */
  whileShowing?: readonly string[];
  /** Texts with which no row of the screen may start. They are tested in the same way. */
  unlessShowing?: readonly string[];
  /** Whole rows of the screen as it was last seen, which must still stand where they stood. */
  whileRows?: { screen: readonly string[]; kept: readonly string[] } | undefined;
};

/** Names a pane on disk, across processes. */
export function paneKey({ server, id }: Pane): string {
  return sha256(`${server}\0${id.replace(/^.*\/(?=%)/, "")}`).slice(0, 16);
}
