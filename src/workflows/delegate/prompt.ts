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

export const TAKE_OVER_TASK = "Carry on the work of the session below from where it stopped.";

/** A guess could hand over another's conversation, so the caller's session must be certain. */
export function ownSession(session: Session | undefined, task: string | undefined): Session {
  if (task === undefined) throw new WatchmateError("usage", "context needs a task to go with.", "Give task too.");
  if (session) return session;
  throw new WatchmateError(
    "not_found",
    "Your own session is not known for certain, so there is no context to hand over.",
    "Put what the agent needs into task, or name a session in take_over.",
  );
}

/** The task, inside the context of `source` where there is one. `parent` is whom the new agent's questions are for. */
export async function promptFor(
  task: string,
  source: Session | undefined,
  parent: string | undefined,
  context: Context,
): Promise<string> {
  let prompt = safeMessage(task);
  if (source) {
    const options = { maxChars: CONTEXT_CHARS + prompt.length, isRelayed: await relayTest(source, context), parent };
    const handed = await handoff(source, prompt, context, options);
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
    `Give agent ${session.agent}, or use take_over to hand its work over.`,
  );
}
