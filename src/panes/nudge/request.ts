import { WatchmateError } from "../../text/errors.js";

export interface NudgeRequest {
  pane: string;
  text?: string | undefined;
  /** A slash command. */
  command?: string | undefined;
  keys?: string | undefined;
  /** A label or a meaning; several labels for a multi-select list. */
  option?: string | string[] | undefined;
  /** Free text for the dialog's own-answer field. */
  answer?: string | undefined;
  dialog_id?: string | undefined;
  allow_shell?: boolean | undefined;
}

export interface Outcome {
  outcome: "submitted" | "queued" | "answered" | "sent" | "unconfirmed";
  /** The labels that were chosen. */
  chosen?: string[];
  note?: string | undefined;
}

export function validateRequest({ text, command, keys, option, answer }: NudgeRequest): void {
  const given = [text, command, keys, option ?? answer].filter((value) => value !== undefined);
  if (given.length === 1) return;
  throw new WatchmateError(
    "usage",
    `Give exactly one of text, option, keys and command; got ${given.length}.`,
    "To answer a dialog in your own words, use answer, with or without option.",
  );
}

export function refusal(code: string, what: string, next: string): WatchmateError {
  return new WatchmateError(code, `Refused: ${what}`, next);
}
