import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "../core/context.js";
import { runHook } from "../system/hook.js";
import { describeError } from "../text/errors.js";
import { printable } from "../text/format.js";
import { redactedLine } from "../text/redact.js";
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
  const failure = runHook(command, `${request.agent_id} asks: ${text}`, { ...context, env }).catch(describeError);
  const reason = await Promise.race([failure, sleep(COMMAND_WAIT_MS, undefined, { ref: false })]);
  return reason && `The owner's on_question command (${command[0]}) failed: ${reason}.`;
}
