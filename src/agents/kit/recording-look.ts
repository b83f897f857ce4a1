/** How an agent looks in a terminal recording. Every agent's look is tried on every recording, so patterns are specific, and each matches from the start of its text. */
export interface RecordingLook {
  /** The first row of a block that is only interface. The block ends with its box, or else at a blank row. */
  banners: readonly RegExp[];
  /** Rows that are only interface, as they stand on the screen, with their borders and indentation. */
  interfaceRows: readonly RegExp[];
  /** Interface text that shares its row with other text, without a leading bullet or prompt sign. */
  interfaceTexts: readonly RegExp[];
  /** The row that the cursor is in while the user types, for an input that has no rule above and below it. */
  inputRow?: RegExp;
  /** What the transcript's lines, without their indentation, stand for. The first pattern that matches decides. */
  steps: readonly StepRule[];
}

export type StepRule = readonly [pattern: RegExp, read: (match: RegExpExecArray) => RecordedStep];

/** One step of a conversation with an agent. */
export type RecordedStep =
  | { kind: "prompt" | "message" | "tool" | "error"; text: string }
  | { kind: "command"; text: string; failed?: boolean }
  /** How the latest command ended, where that is told apart from the command. */
  | { kind: "status"; failed: boolean }
  | { kind: "edit"; verb: string; file: string }
  | { kind: "choice"; question: string; answer: string }
  | { kind: "plan" | "plan_approved" | "thinking" | "interrupted" | "turn_end" | "notice" };

export const command = ([, text = ""]: RegExpExecArray): RecordedStep => ({ kind: "command", text });
export const edit = ([, verb = "", file = ""]: RegExpExecArray): RecordedStep => ({ kind: "edit", verb, file });
export const tool = ([, text = ""]: RegExpExecArray): RecordedStep => ({ kind: "tool", text });
export const error = ([, text = ""]: RegExpExecArray): RecordedStep => ({ kind: "error", text });
