import type { Context } from "../core/context.js";
import { WatchmateError } from "../text/errors.js";
import { redactedLine } from "../text/redact.js";
import { settled } from "./collect.js";
import { writeProtocolFile } from "./files.js";
import { prepareFolder } from "./folder.js";
import { pathOf, SETTLE_MS } from "./pair.js";
import { type Answer, type Clarification, type Question, unanswered } from "./request.js";
import { findPair, reread, setResponseAside, withAgentLock } from "./store.js";

export type NewAnswer = Omit<Answer, "question_id" | "assumed"> & { question_id?: string | undefined };

export interface Reply {
  request_id: string;
  responses: readonly NewAnswer[];
  resume_signal: boolean;
  answered_by: string;
}

/** Writes the response. Of racing answers, the first to get the lock wins and the others fail. */
export async function answer(
  { request_id: id, responses, resume_signal, answered_by }: Reply,
  context: Context,
): Promise<Clarification> {
  await prepareFolder(context.clarificationsDir);
  const found = await findPair(context, id);
  return withAgentLock(context, found.request.agent_id, async () => {
    const pair = await settled(context, found, SETTLE_MS.open);
    const { request } = pair;
    if (request.status !== "pending") throw alreadyOver(request);
    if (pair.settlesAtMs)
      throw new WatchmateError(
        "busy",
        `Somebody is writing the response to ${id} by hand.`,
        "Leave it to them, or try again in a moment.",
      );

    const given = responses.map((each) => ({ ...each, question_id: questionMeant(each, request, responses.length) }));
    const twice = given.find(
      (each, index) => given.findIndex(({ question_id }) => question_id === each.question_id) < index,
    );
    if (twice)
      throw new WatchmateError(
        "bad_answer",
        `${twice.question_id} is answered twice.`,
        "Give one answer for each question.",
      );
    const all = request.questions.flatMap(
      ({ question_id }) => [...given, ...request.responses].find((each) => each.question_id === question_id) ?? [],
    );
    const missing = unanswered(request.questions, all);
    if (resume_signal && (missing.length > 0 || all.length === 0)) {
      throw new WatchmateError(
        "missing_answer",
        `Nothing was saved: there is no answer to ${listOf(missing.length > 0 ? missing : request.questions)}.`,
        "Answer that too, or set resume_signal to false to save a part and keep the agent waiting.",
      );
    }

    if (pair.strayResponse) await setResponseAside(pair.place);
    const { request_id, agent_id, additional_context } = request;
    const timestamp = new Date(context.now()).toISOString();
    await writeProtocolFile(pathOf(pair.place, "response"), {
      request_id,
      agent_id,
      timestamp,
      answered_by,
      additional_context,
      responses: all,
      resume_signal,
    });
    return (await reread(context, pair)).request;
  });
}

function questionMeant(
  { question_id }: NewAnswer,
  { request_id, questions }: Clarification,
  answerCount: number,
): string {
  const [only] = questions.length === 1 && answerCount === 1 ? questions : [];
  const question =
    question_id === undefined
      ? only
      : questions.find((each) => each.question_id.toLowerCase() === question_id.toLowerCase());
  if (question) return question.question_id;
  const fault = question_id === undefined ? "needs a question_id with each answer" : `has no question ${question_id}`;
  throw new WatchmateError(
    "unknown_question",
    `Request ${request_id} ${fault}.`,
    `Its questions are ${listOf(questions)}.`,
  );
}

function listOf(questions: readonly Question[]): string {
  return questions
    .map(({ question_id, text }) => `${question_id} (${JSON.stringify(redactedLine(text, 100))})`)
    .join(", ");
}

function alreadyOver({ request_id, status, answered_by }: Clarification): WatchmateError {
  const how = {
    answered: `was already answered${answered_by ? ` by ${answered_by}` : ""}`,
    expired: "has expired",
    cancelled: "was withdrawn",
    pending: "is open",
  }[status];
  return new WatchmateError(
    "not_open",
    `Request ${request_id} ${how}, so this answer was not saved.`,
    "To tell the asker something more, send it text with nudge_pane.",
  );
}
