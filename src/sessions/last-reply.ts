import type { Context } from "../core/context.js";
import { sha256 } from "../text/format.js";
import { type CallStep, isMessage, type LogStep, type Session, type ShownMessage, showMessage } from "./model.js";
import { takeBytes, withLog } from "./reading/reader.js";
import { todosIn } from "./state/todos.js";

const TAIL_BYTES = 4 * 1024 * 1024;

/** What the assistant last said, in full. Undefined when it has said nothing since the last prompt. */
export async function lastReply(session: Session, context: Context): Promise<ShownMessage | undefined> {
  return replyIn(await latestSteps(session, context));
}

/** How a session's last turn left things. */
export interface TurnEnd {
  reply: string | undefined;
  openTodos: string[];
  /** It changes when a todo does, or when a command or an edit succeeds. */
  progress: string;
}

export async function turnEndOf(session: Session, context: Context): Promise<TurnEnd> {
  const steps = await latestSteps(session, context);
  const calls = steps.filter((step): step is CallStep => step.role === "tool");
  const todos = todosIn(calls);
  const done = calls.findLast(
    ({ status, command, files }) => status === "ok" && (command || files?.some(({ action }) => action === "edited")),
  );
  return {
    reply: replyIn(steps)?.text,
    openTodos: todos.flatMap(({ text, status }) => (status === "done" ? [] : [text])),
    progress: sha256(JSON.stringify([todos.filter(({ status }) => status === "done"), done?.line, done?.timeMs])).slice(
      0,
      10,
    ),
  };
}

export function replyIn(steps: readonly LogStep[]): ShownMessage | undefined {
  const end = steps.findLastIndex((step) => step.role !== "tool");
  // One reply can be spread over several records.
  const parts = steps.slice(steps.findLastIndex((step, at) => at <= end && step.role !== "assistant") + 1, end + 1);
  return parts[0] && { ...showMessage(parts[0]), text: parts.map((part) => part.text).join("\n\n") };
}

/** The newest steps of the session's own conversation, by time. */
function latestSteps(session: Session, context: Context): Promise<LogStep[]> {
  return withLog(session, context, async (log) => {
    const { steps } = await log.load(
      takeBytes(
        log.blocks.toSorted((a, b) => b.maxMs - a.maxMs),
        TAIL_BYTES,
      ),
    );
    return ownConversation(steps);
  });
}

export function ownConversation(steps: readonly LogStep[]): LogStep[] {
  return steps
    .filter((step) => (isMessage(step) || (step.role === "tool" && !step.sidechain)) && step.mark !== "rewound")
    .sort((a, b) => a.timeMs - b.timeMs);
}
