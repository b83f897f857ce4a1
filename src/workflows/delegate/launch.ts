// What a new agent is given: its prompt and its session.
import type { Agent } from "../../agents/agent.js";
import type { Context } from "../../core/context.js";
import { safeMessage } from "../../panes/nudge/safe-text.js";
import { chooseSession } from "../../sessions/discovery/choose.js";
import { handoff, type Session } from "../../sessions/index.js";
import { WatchmateError } from "../../text/errors.js";
import { rememberWorker } from "../asker.js";
import { relayTest } from "../relayed.js";

/** Linux takes no single argument over 128 KiB. */
const MAX_PROMPT_BYTES = 120_000;
/** The room for context around a task. */
const CONTEXT_CHARS = 12_000;

export async function promptFor(
  request: { task?: string | undefined; context?: boolean | undefined },
  context: Context,
): Promise<string | undefined> {
  if (request.task === undefined) {
    if (request.context) throw new WatchmateError("usage", "context needs a task to go with.", "Give task too.");
    return undefined;
  }
  let prompt = safeMessage(request.task);
  if (request.context) {
    const { session } = await chooseSession(undefined, context, "start_agent");
    const options = { maxChars: CONTEXT_CHARS + prompt.length, isRelayed: await relayTest(session, context) };
    const handed = await handoff(session, prompt, context, options);
    rememberWorker(handed.agentId, context);
    prompt = safeMessage(handed.prompt);
  }
  if (Buffer.byteLength(prompt) > MAX_PROMPT_BYTES)
    throw new WatchmateError(
      "too_large",
      `The prompt has over ${MAX_PROMPT_BYTES} bytes.`,
      "Put the details into a file, and name it in the task.",
    );
  // A lone word could be taken for one of the program's subcommands.
  return /\s/.test(prompt) ? prompt : `${prompt} `;
}

/** Only a session that has a log is resumed, so no caller's text ever stands where a flag could. */
export async function sessionToResume(given: string, agent: Agent, context: Context): Promise<Session> {
  const { session } = await chooseSession(given, context);
  if (session.agent === agent.id && /^\w[\w.-]*$/.test(session.id)) return session;
  throw new WatchmateError(
    "usage",
    `Session ${session.id} is not one of ${agent.id}'s.`,
    `Give agent ${session.agent}, or use context to hand its work over.`,
  );
}
