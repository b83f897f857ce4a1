import type { Command } from "commander";
import { answerClarification } from "../../tools/answer-clarification.js";
import { listClarifications } from "../../tools/list-clarifications.js";
import { requestClarification } from "../../tools/request-clarification.js";
import type { NewAnswer } from "../clarifications/answer.js";
import { isNew } from "../clarifications/list.js";
import { describeRequest } from "../clarifications/render.js";
import { unanswered } from "../clarifications/request.js";
import { findPair } from "../clarifications/store.js";
import { forDisplay } from "../core/tool.js";
import { WatchmateError } from "../text/errors.js";
import { printable } from "../text/format.js";
import { action, type Invocation } from "./invocation.js";
import { argumentsOf, commandAt } from "./tool-command.js";

/** Lets a person ask and answer in plain words, where the tools take JSON. */
export function addQuestionCommands(program: Command): void {
  const ask = commandAt(program, "ask").argument("[question...]", "the text of each question");
  action(ask, async ({ call, print }) => {
    const typed = ask.args.length > 0 && { questions: ask.args.map((text) => ({ text })) };
    print(await call(requestClarification, { ...argumentsOf(ask, requestClarification), ...typed }));
  });

  const questions = commandAt(program, "questions").option("--watch", "keep running, and print each new question");
  action(questions, async (invocation) => {
    const args = argumentsOf(questions, listClarifications);
    if (questions.getOptionValue("watch")) await watchQuestions(invocation, args);
    else invocation.print(await invocation.call(listClarifications, args));
  });

  const answer = commandAt(program, "answer")
    .argument("[request]", "a request id or an agent id; without one, a terminal walks through all open questions")
    .argument("[answer...]", "one answer for each open question, in order, or as Q1=TEXT");
  action(answer, (invocation) => answerFromWords(invocation, argumentsOf(answer, answerClarification), answer.args));
}

async function watchQuestions({ call, print, json, view }: Invocation, args: Record<string, unknown>): Promise<void> {
  if (!json) process.stderr.write(`${view.style.dim("Watching for questions. Ctrl-C ends it.")}\n`);
  let reported: string[] = [];
  for (let cursor = ""; ; ) {
    const { data } = await call(listClarifications, { ...args, cursor, wait_seconds: 5 });
    for (const request of data.requests.filter((each) => isNew(each, cursor))) {
      print({ data: request, text: (shown) => describeRequest(forDisplay(request), shown) });
    }
    for (const problem of data.problems.filter((each) => !reported.includes(each)))
      process.stderr.write(`${printable(problem)}\n`);
    reported = data.problems;
    cursor = data.cursor;
  }
}

async function answerFromWords(
  invocation: Invocation,
  flags: Record<string, unknown>,
  positional: readonly string[],
): Promise<void> {
  const [id, ...words] = typeof flags.request_id === "string" ? [flags.request_id, ...positional] : positional;
  if (words.length === 0 && !flags.responses) {
    if (!process.stdin.isTTY || !process.stdout.isTTY || invocation.json) {
      throw new WatchmateError(
        "usage",
        "No answer was given, and there is no terminal to ask for one.",
        "Run `watchmate questions`, then `watchmate answer REQUEST ANSWER`.",
      );
    }
    const { walkThroughQuestions } = await import("./answer-walk.js");
    return walkThroughQuestions(invocation, id, flags);
  }
  const responses = flags.responses ?? (id && (await responsesFrom(words, id, flags.replace === true, invocation)));
  invocation.print(await invocation.call(answerClarification, { ...flags, request_id: id, responses }));
}

async function responsesFrom(
  words: readonly string[],
  id: string,
  replacing: boolean,
  invocation: Invocation,
): Promise<NewAnswer[]> {
  const { questions, responses } = (await findPair(await invocation.context(), id)).request;
  const named = words.map((word) => {
    const [, name = "", answer = ""] = /^([\w.@+-]+)=(.*)$/s.exec(word) ?? [];
    return /^q\d+$/i.test(name) || questions.some(({ question_id }) => question_id === name)
      ? { question_id: name, answer }
      : undefined;
  });
  if (named.every((each) => each !== undefined)) return named;
  if (questions.length === 1) return [{ answer: words.join(" ") }];
  const open = questions.filter(({ question_id }) => !responses.some((each) => each.question_id === question_id));
  // Unquoted words would be dealt out over the questions, so their number must fit exactly.
  const order = [open, unanswered(questions, responses), ...(replacing ? [questions] : [])].find(
    (list) => list.length === words.length,
  );
  if (order && !named.some(Boolean))
    return words.map((answer, index) => ({ question_id: order[index]?.question_id, answer }));
  const form = (open.length > 0 ? open : questions).map(({ question_id }) => `${question_id}='…'`).join(" ");
  throw new WatchmateError(
    "usage",
    `It is not clear which answer is for which question of ${id}.`,
    `Name them: watchmate answer ${id} ${form}`,
  );
}
