import { WatchmateError } from "../../text/errors.js";

export interface NudgeRequest {
  pane: string;
  text?: string | undefined;
  /** A slash command. */
  command?: string | undefined;
  keys?: string | undefined;
  /** A label or a meaning; several labels for a multi-select list. */
  option?: string | string[] | undefined;
  /** Free text for the dialog's own-answer field, or a message to follow a denial. */
  answer?: string | undefined;
  dialog_id?: string | undefined;
  allow_shell?: boolean | undefined;
  /** Stop the running turn, before any text. */
  interrupt?: boolean | undefined;
  /** Why, for the audit log. */
  reason?: string | undefined;
}

export interface NudgeOutcome {
  outcome: "submitted" | "queued" | "answered" | "sent" | "unconfirmed";
  /** The labels that were chosen. */
  chosen?: string[];
  note?: string | undefined;
  /** The pane was seen to take in the keys. */
  reacted?: boolean;
  /** A message followed the answer. */
  startedTurn?: boolean;
  /** A message was to follow it, and did not. */
  messageUnsent?: true;
}

export function validateRequest({ text, command, keys, option, answer, interrupt }: NudgeRequest): void {
  const given = [text, command, keys, option ?? answer].filter((value) => value !== undefined);
  if (interrupt && given.length > (text === undefined ? 0 : 1))
    throw new WatchmateError("usage", "interrupt goes alone, or with text.", "Leave the other arguments out.");
  if (given.length === 1 || interrupt) return;
  throw new WatchmateError(
    "usage",
    `Give exactly one of text, option, keys, command and interrupt; got ${given.length}.`,
    "To answer a dialog in your own words, use answer, with or without option.",
  );
}
