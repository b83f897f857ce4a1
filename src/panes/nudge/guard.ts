// The key sender knows how to reach an option, and not whether it may. It asks that of its guard.
import type { Effect, ParsedDialog } from "../../agents/kit/screen-reading.js";
import type { Policy } from "../../core/config/panes.js";
import type { Dialog } from "../dialog/describe.js";
import type { Judgement } from "../dialog/judge.js";
import type { Inspection } from "../inspect.js";

/** A dialog as the parser read it, and as the caller was told of it. */
export interface SeenDialog {
  parsed: ParsedDialog;
  shown: Dialog;
  judgement: Judgement;
}

/** A hold on a pane, as its guard sees it. */
export interface HeldPane {
  readonly now: Inspection;
  /** Looks again, and throws unless the pane still takes input. */
  lookAgain(): Promise<Inspection>;
}

/** Each method throws to refuse. */
export interface KeyGuard {
  /** The owner has read the dialog themselves, so it needs no second witness. */
  readonly isOwner: boolean;
  /** The pane seems to be asking for a password. */
  readonly maybePassword: boolean;
  /** The keys that were sent, or may have been. */
  readonly sent: string[];
  /** Asked before the first key of an answer to a dialog. */
  permitAnswer(effect: Effect, label: string, dialog: SeenDialog, seen: Inspection): void;
  /** Asked before anything is typed into a program that may run it. `keys` is given for raw keys. */
  permitShell(typed: { line: string; keys?: readonly string[] }, seen: Inspection): void;
  /** `what` says why the setting is needed. */
  requireSetting(name: keyof Policy, what: string): void;
  /** Asked straight before each input goes out. `decides` says that it answers the dialog. */
  beforeSending(pane: HeldPane, decides: boolean): Promise<void>;
}
