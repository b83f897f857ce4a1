import type { Host } from "../../core/context.js";
import type { Paint } from "./repaint.js";
import type { Row } from "./rows.js";
import type { Effect, ScreenReading } from "./screen-reading.js";
import type { Snapshot } from "./snapshot.js";

/** How to read an agent's screen, and what its options and keys do. */
export interface ScreenDriver {
  /** Pure. It returns `unknown` when in doubt. */
  read(rows: readonly Row[], snapshot: Snapshot): ScreenReading;
  /** The glyphs that `read` was written for. Their look-alikes are redrawn in them first. */
  paint: Paint;
  /** Something that its screens show near their end and other agents' do not, to know it behind ssh. */
  signature: RegExp;
  /** The state that a terminal title shows, where the agent keeps one there. */
  titleSays?(title: string): "working" | "idle" | "blocked" | undefined;
  /** The whole labels of its approvals' options, by what they do. Any other label counts as a standing grant. */
  labels: Partial<Record<Effect, RegExp>>;
  keys: AgentKeys;
  /** A final space keeps a slash command from opening a completion list, in which Enter could run another one. */
  spaceAfterCommand: boolean;
  /** What the input box shows in place of a long paste, where that is not `[Pasted ...]`. */
  pasteLabel?: RegExp;
  /** How the rows start that show an approval to be open. A key that was meant for anything else is held back when one appears. */
  approvalRows?: readonly string[];
  /** What the agent with this pid says of itself in a status file. */
  status?(pid: number, host: Pick<Host, "env" | "home">): Snapshot["agent_status"];
}

/** Keys by their tmux names. */
export interface AgentKeys {
  /** Pressed in turn, these stop a running turn. */
  interrupt: readonly string[];
  /** Each of these can switch to a mode in which the agent approves by itself. */
  widen: readonly string[];
  /** In a dialog these only show more, or put a draft aside. */
  view: readonly string[];
  /** The one among them that shows what a dialog has cut off. */
  expand?: string;
  /** It empties the input box of an idle agent. */
  clearDraft?: string;
}
