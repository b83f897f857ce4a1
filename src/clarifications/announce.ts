import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "../core/context.js";
import { runHook } from "../system/hook.js";
import { describeError } from "../text/errors.js";
import { printable } from "../text/format.js";
import { redact, redactedLine } from "../text/redact.js";
import { answer } from "./answer.js";
import type { Clarification, Question } from "./request.js";

/** The asker waits this long to hear that the owner's command failed; a slower one runs on by itself. */
const COMMAND_WAIT_MS = 1000;

/** Runs the owner's `on_question` command, with a summary as its last argument. Gives a note when it fails. */
export async function runOwnersCommand(
  request: Clarification,
  added: readonly Question[],
  context: Context,
): Promise<string | undefined> {
  const command = context.config.clarifications.on_question;
  if (!command || added.length === 0) return undefined;
  const text = redactedLine(printable(added.map((question) => question.text).join(" ")), 500);
  const env = {
    ...context.env,
    WATCHMATE_REQUEST_ID: request.request_id,
    WATCHMATE_AGENT_ID: request.agent_id,
    WATCHMATE_QUESTION: text,
  };
  const options = { env, cwd: context.home, signal: context.shutdown };
  const failure = runHook(command, `${request.agent_id} asks: ${text}`, context, options).catch(describeError);
  const reason = await Promise.race([failure, sleep(COMMAND_WAIT_MS, undefined, { ref: false })]);
  return reason && `The owner's on_question command (${command[0]}) failed: ${reason}.`;
}

/**
 * Shows the questions in the host's own form until `signal` aborts, if the owner opted in. Some hosts decline a form
 * without showing it, so anything but an accepted form leaves the request open. Gives a note when it fails.
 */
export async function elicitAnswer(
  request: Clarification,
  signal: AbortSignal,
  context: Context,
): Promise<string | undefined> {
  const { elicit } = context.caller;
  if (!elicit || !context.config.clarifications.elicit) return undefined;
  const shown = (text: string): string => redact(printable(text));
  const fields = request.questions.map(({ question_id, text, options, type }) => {
    const description = options?.length ? shown(`Options: ${options.join("; ")}`) : undefined;
    return [question_id, { title: shown(text), description, required: type !== "optional" }] as const;
  });
  try {
    const values = await elicit(`${request.agent_id} needs a decision.`, Object.fromEntries(fields), signal);
    const responses = Object.entries(values ?? {}).flatMap(([question_id, value]) =>
      typeof value === "string" && value.trim() ? [{ question_id, answer: value }] : [],
    );
    if (responses.length > 0)
      await answer(
        { request_id: request.request_id, responses, resume_signal: true, answered_by: "the user, in a form" },
        context,
      );
    return undefined;
  } catch (error) {
    return signal.aborted ? undefined : `The form did not give an answer: ${describeError(error)}`;
  }
}
