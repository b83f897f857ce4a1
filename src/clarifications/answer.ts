import type { Context } from "../core/context.js";
import { WatchmateError } from "../text/errors.js";
import { redactedLine } from "../text/redact.js";
import { settled } from "./collect.js";
import { writeProtocolFile } from "./files.js";
import { prepareFolder } from "./folder.js";
import { type Pair, pathOf, SETTLE_MS } from "./pair.js";
import { type Answerer, type Clarification, type Question, type QuestionAnswer, unanswered } from "./request.js";
import { findPair, reread, setResponseAside, withAgentLock } from "./store.js";

export type NewAnswer = Omit<QuestionAnswer, "question_id" | "assumed" | "answerer"> & {
  question_id?: string | undefined;
};

export interface ClarificationReply {
  request_id: string;
  responses: readonly NewAnswer[];
  resume_signal: boolean;
  answered_by: string;
  answerer: Answerer;
  /** Corrects an answer that has not been collected. */
  replace?: boolean | undefined;
}

/** Writes the response. Of racing answers, the first to get the lock wins and the others fail. */
export async function answer(
  { request_id: id, responses, resume_signal, answered_by, answerer, replace }: ClarificationReply,
  context: Context,
): Promise<Clarification> {
  await prepareFolder(context.clarificationsDir);
  const found = await findPair(context, id);
  return withAgentLock(context, found.request.agent_id, async () => {
    const pair = await settled(context, found, SETTLE_MS.open);
    const { request } = pair;
    const isCorrection = replace && isCorrectable(pair);
    if (request.status !== "pending" && !isCorrection) throw alreadyOver(pair, context);
    // A request that has left the live folder cannot wait again.
    const releases = resume_signal || pair.place.shelf !== "live";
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
    const earlier = request.responses.flatMap(({ answerer: by = request.answerer ?? "unknown", ...each }) =>
      each.assumed ? [] : { ...each, ...(by !== answerer && { answerer: by }) },
    );
    const overruled = earlier.find(
      (each) =>
        each.answerer === "person" &&
        given.some((one) => one.question_id === each.question_id && one.answer !== each.answer),
    );
    if (overruled && answerer === "agent")
      throw new WatchmateError(
        "not_open",
        `A person answered ${overruled.question_id} of ${id}, and an agent cannot replace that. Nothing was saved.`,
        "Leave that question out, or tell the human why you disagree.",
      );
    const all = request.questions.flatMap(
      ({ question_id }) => [...given, ...earlier].find((each) => each.question_id === question_id) ?? [],
    );
    const missing = unanswered(request.questions, all);
    if (releases && (missing.length > 0 || all.length === 0)) {
      throw new WatchmateError(
        "missing_answer",
        `Nothing was saved: there is no answer to ${listOf(missing.length > 0 ? missing : request.questions)}.`,
        `Answer that too, or ${context.surface === "cli" ? "add --no-resume-signal" : "set resume_signal to false"} to save a part and keep the agent waiting.`,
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
      answerer,
      additional_context,
      responses: all,
      resume_signal: releases,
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

function isCorrectable({ request, place }: Pair): boolean {
  return request.status === "answered" && place.shelf !== "archive";
}

function alreadyOver(pair: Pair, { surface }: Context): WatchmateError {
  const { request_id, status, answered_by } = pair.request;
  const how = {
    answered: `was already answered${answered_by ? ` by ${answered_by}` : ""}${isCorrectable(pair) ? "" : " and collected"}`,
    expired: "has expired",
    cancelled: "was withdrawn",
    pending: "is open",
  }[status];
  return new WatchmateError(
    "not_open",
    `Request ${request_id} ${how}, so this answer was not saved.`,
    isCorrectable(pair)
      ? `The asker has not collected that answer. If it is wrong, answer again with ${surface === "cli" ? "--replace" : "replace: true"}.`
      : "To tell the asker something more, send it text with nudge_pane.",
  );
}
