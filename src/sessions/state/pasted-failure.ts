import { sentencesOf } from "../context/sentences.js";
import { messagesOf, type Step } from "../model.js";
import { ERROR_LINE, errorIn } from "./commands.js";

const ERROR_CHARS = 450;
const MIN_OUTPUT_LINES = 3;

export interface PastedFailure {
  line: number;
  error: string;
}

/** Output with an error in the human's last message. It is from a run that the log does not show, as outside a sandbox. */
export function pastedFailureIn(steps: readonly Step[], afterMs: number): PastedFailure | undefined {
  const last = messagesOf(steps).findLast(({ role, mark }) => role === "user" && mark !== "rewound");
  if (!last || last.timeMs < afterMs) return undefined;
  const sentences = sentencesOf(last.text);
  const output = sentences.filter(({ form }) => form === "output");
  if (output.length < MIN_OUTPUT_LINES || !output.some(({ text }) => ERROR_LINE.test(text))) return undefined;
  // An error's own message reads like prose, so all between the first and the last line of output counts.
  const pasted = sentences.slice(output[0]?.index, (output.at(-1)?.index ?? 0) + 1);
  const error = errorIn({ output: pasted.map(({ text }) => text).join("\n") }, ERROR_CHARS);
  return error ? { line: last.line, error } : undefined;
}
