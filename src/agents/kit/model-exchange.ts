// What all backends share in wording a request and reading a reply.
import replySchema from "../../../prompts/reply-schema.md";
import type { ProcessResult } from "../../system/process.js";
import { fillTemplate } from "../../text/format.js";
import type { BackendFailure, ModelAttempt, ModelFault, Usage } from "./backend.js";

export function addUsage(a: Usage, b: Usage): Usage {
  const sum = { ...a };
  for (const key of ["input_tokens", "output_tokens", "cost_usd"] as const) {
    const more = b[key];
    if (more !== undefined) sum[key] = (sum[key] ?? 0) + more;
  }
  return sum;
}

/** Stop reasons as Anthropic's API, OpenAI's API and the AI SDK spell them. */
const BAD_STOPS = new Map<string, ModelFault>([
  ["refusal", "refused"],
  ["content_filter", "refused"],
  ["content-filter", "refused"],
  ["max_tokens", "reply_cut"],
  ["length", "reply_cut"],
  ["model_context_window_exceeded", "prompt_too_long"],
]);

/** The failure that a reply's stop reason stands for, if any. */
export function failureOfStop(reason: string | null | undefined): BackendFailure | undefined {
  const fault = BAD_STOPS.get(reason ?? "");
  return fault && { fault, message: `its stop reason was ${reason}` };
}

/** Some CLIs replace `@path` with that file, even with tools off. A full-width sign reads the same to a model. */
export function defuseMentions(text: string): string {
  return text.replaceAll("@", "＠");
}

/** The instructions, with the schema spelt out for a backend that cannot enforce it. */
export function instructionsWithSchema({ instructions, schema }: ModelAttempt): string {
  return `${instructions}\n\n${fillTemplate(replySchema, { schema: JSON.stringify(schema) })}`;
}

/** All of the prompt as one text. It opens with our words, so it is never taken for a slash command. */
export function wholePrompt(attempt: ModelAttempt): string {
  return defuseMentions(`${instructionsWithSchema(attempt)}\n\n${attempt.prompt}`);
}

/** What is known of a run whose output had no error of the expected form. */
export function unexplained({ stderr, stdout, exitCode }: ProcessResult): BackendFailure {
  const lines = (stderr.trim() || stdout.trim()).split("\n");
  return {
    message: lines.findLast((line) => /error/i.test(line)) || lines.at(-1) || `exit status ${exitCode}, with no output`,
  };
}
