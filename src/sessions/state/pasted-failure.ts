import { partsOf } from "../context/prompt-parts.js";
import { type LogStep, messagesOf } from "../model.js";
import { errorIn, namesError } from "./commands.js";

const ERROR_CHARS = 450;
const MIN_OUTPUT_LINES = 3;
/** Code and data name errors without being one. */
const CODE_LINE = /[{};,]$|^[+-] /;

export interface PastedFailure {
  line: number;
  error: string;
}

/** Output with an error in the human's last message. It is from a run that the log does not show, as outside a sandbox. */
export function pastedFailureIn(steps: readonly LogStep[], afterMs: number): PastedFailure | undefined {
  const last = messagesOf(steps).findLast(({ role, mark }) => role === "user" && mark !== "rewound");
  if (!last || last.timeMs < afterMs) return undefined;
  const { output } = partsOf(last.text);
  if (output.length < MIN_OUTPUT_LINES || !output.some((line) => namesError(line) && !CODE_LINE.test(line)))
    return undefined;
  const error = errorIn({ output: output.join("\n") }, ERROR_CHARS);
  return error ? { line: last.line, error } : undefined;
}
