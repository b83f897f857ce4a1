import { randomBytes } from "node:crypto";
import template from "../../prompts/handoff.md";
import type { Context } from "../core/context.js";
import { DEFAULT_MAX_CHARS, forDisplay, plainStyle } from "../core/tool.js";
import { WatchmateError } from "../text/errors.js";
import { fillTemplate } from "../text/format.js";
import { mapStrings, redact, redactedLine } from "../text/redact.js";
import { type ContextRequest, extractContext, type SessionContext } from "./context/extract.js";
import { type Chosen, describeChoice, referenceTo } from "./discovery/chosen.js";
import type { Session } from "./model.js";
import { renderContext } from "./render/context.js";

export const DEFAULT_MINUTES_BACK = 30;
export const DEFAULT_MIN_MESSAGES = 20;
const MIN_CONTEXT_CHARS = 200;

export type HandoffOptions = Partial<Omit<ContextRequest, "task" | "render">> & {
  chosen?: Chosen;
  /** Whom the worker's questions are for. By default it is the session that is handed over. */
  parent?: string | undefined;
};

/**
 * The prompt for an agent that takes over a task from a session, and what it was made from. The task stands in it as
 * given, and all else is redacted. By default it covers the last 30 minutes in 12,000 characters.
 */
export async function handoff(
  session: Session,
  task: string,
  context: Context,
  options: HandoffOptions = {},
): Promise<{ prompt: string; agentId: string; extracted: SessionContext }> {
  const {
    untilMs = context.now(),
    maxChars = DEFAULT_MAX_CHARS,
    chosen = describeChoice({ session, rule: "id", candidates: [] }),
  } = options;
  const about = forDisplay(mapStrings(chosen, redact));
  const agentId = workerName(task);
  const asker = { agent_id: agentId, parent: options.parent ?? session.id, task: redactedLine(task, 60) };
  const question = JSON.stringify({
    ...asker,
    questions: [{ text: "...", options: ["..."], current_assumption: "..." }],
  });
  const fill = (quoted: string): string =>
    fillTemplate(template, { task, question, session: JSON.stringify(referenceTo(about)), context: quoted });
  const render = (extracted: SessionContext): string =>
    fill(renderContext({ ...about, ...extracted }, { style: plainStyle }));
  const defaults = { fromMs: untilMs - DEFAULT_MINUTES_BACK * 60_000, minMessages: DEFAULT_MIN_MESSAGES };
  const extracted = await extractContext(
    session,
    { ...defaults, ...options, untilMs, maxChars, task, render },
    context,
  );
  const prompt = render(forDisplay(mapStrings(extracted, redact)));
  if (prompt.length <= maxChars && fill("").length + MIN_CONTEXT_CHARS <= maxChars)
    return { prompt, agentId, extracted };
  throw new WatchmateError(
    "usage",
    `A prompt of ${maxChars} characters leaves no room for context beside this task.`,
    `Set max_chars to ${fill("").length + 4000} or more.`,
  );
}

/** The task's first words, for a person to know the worker by, and an ending that tells two such workers apart. */
function workerName(task: string): string {
  const words = redactedLine(task, 40)
    .toLowerCase()
    .match(/\b(?!(?:the|and|for)\b)[a-z]{3,12}\b/g) ?? ["worker"];
  return [...words.slice(0, 2), randomBytes(3).toString("hex")].join("-");
}
