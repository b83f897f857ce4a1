import * as z from "zod";
import { runOwnersCommand } from "../src/clarifications/announce.js";
import { ask } from "../src/clarifications/ask.js";
import { collect, tidy, withdraw } from "../src/clarifications/collect.js";
import { prepareFolder } from "../src/clarifications/folder.js";
import { reviewForm, showForm } from "../src/clarifications/form.js";
import type { Pair } from "../src/clarifications/pair.js";
import { renderForAsker } from "../src/clarifications/render.js";
import { type Clarification, ID_PATTERN, QUESTION_TYPES, type Question } from "../src/clarifications/request.js";
import { findPair } from "../src/clarifications/store.js";
import { DEFAULT_WAIT_SECONDS, maxChars, waitSeconds } from "../src/core/arguments.js";
import type { Context } from "../src/core/context.js";
import { defineTool } from "../src/core/tool.js";
import { WatchmateError } from "../src/text/errors.js";
import { rememberAsker } from "../src/workflows/answer-notice.js";
import { describeAsker } from "../src/workflows/asker.js";

const text = z.string().max(20_000).optional();
const id = z
  .string()
  .refine(
    (value) => ID_PATTERN.test(value),
    "expected up to 120 letters, digits and _.@+-, starting with a letter or digit; an id cannot name a path",
  );

const question = z.strictObject({
  text: z.string().trim().min(1).max(20_000),
  question_id: id.optional(),
  context: text,
  options: z.array(z.string().max(2000)).max(50).optional(),
  current_assumption: text.describe("Returned on expiry"),
  type: z.enum(QUESTION_TYPES).optional(),
});

export const requestClarification = defineTool({
  name: "request_clarification",
  effect: "write",
  description:
    "Ask the parent agent or the human, and wait for the answer. If the result is pending, call again with request_id rather than finishing.",
  input: {
    questions: z.array(question).min(1).max(50).optional(),
    agent_id: id.optional().describe("Your stable name"),
    parent: z.string().max(200).optional().describe("From your hand-off"),
    task: text.describe("Your job, in a line"),
    request_id: z.string().min(1).max(200).optional().describe("Resume this request"),
    wait_seconds: waitSeconds.describe("Default 45"),
    work_continues: z.boolean().optional().describe("Return at once; collect later"),
    withdraw: z.boolean().optional().describe("Take request_id back"),
    expires_in_seconds: z.number().positive().max(31_536_000).optional(),
    blocked_at: text,
    reason: text,
    current_state: text,
    can_resume_with: text,
    parallel_work_available: z.union([z.string().max(20_000), z.boolean()]).optional(),
    max_chars: maxChars,
  },
  command: {
    name: "ask",
    examples: ['ask "Which database?" --agent-id importer', "ask --request-id req-3f9a1c07be --wait-seconds 600"],
  },
  async run({ request_id, wait_seconds, withdraw: withdrawing, questions, max_chars: _, ...about }, context) {
    const waitMs =
      1000 *
      (about.work_continues && questions && !request_id
        ? 0
        : (wait_seconds ?? (about.work_continues ? 0 : DEFAULT_WAIT_SECONDS)));
    if (questions && !request_id && !withdrawing) {
      const { pair, added } = await ask({ ...about, questions, ...(await describeAsker(about, context)) }, context);
      if (added.length > 0) await tidy(context);
      return awaitAnswer(pair, added, waitMs, context);
    }
    const wanted = request_id ?? about.agent_id;
    if (!wanted)
      throw new WatchmateError(
        "usage",
        "There is nothing to ask or to resume.",
        'Give questions, such as [{"text":"Which database?"}], or a request_id.',
      );
    await prepareFolder(context.clarificationsDir);
    const pair = await findPair(context, wanted);
    if (withdrawing) return withNotes(await withdraw(pair, context), undefined, context);
    if (questions?.some((each) => !pair.request.questions.some((asked) => asked.text === each.text))) {
      throw new WatchmateError(
        "usage",
        `These questions are not those of ${wanted}.`,
        `To add one, leave out request_id and give agent_id "${pair.request.agent_id}".`,
      );
    }
    return awaitAnswer(pair, [], waitMs, context);
  },
  render: renderForAsker,
});

async function awaitAnswer(
  pair: Pair,
  added: readonly Question[],
  waitMs: number,
  context: Context,
): Promise<Clarification> {
  const { request } = pair;
  rememberAsker(request, context);
  context.progress({ done: 0, message: `Waiting for an answer to ${request.request_id}` });
  const failure = runOwnersCommand(request, added, context);
  if (request.status === "pending" && waitMs > 0) showForm(request, context);
  const result = await collect(pair, waitMs, context);
  return withNotes(result, result.status === "pending" ? await failure : undefined, context);
}

function withNotes(request: Clarification, failure: string | undefined, context: Context): Clarification {
  return {
    ...request,
    note: [request.note, failure, reviewForm(request, context)].filter(Boolean).join(" ") || undefined,
  };
}
