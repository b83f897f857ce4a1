import { autocomplete, isCancel, text } from "@clack/prompts";
import { answerClarification } from "../../tools/answer-clarification.js";
import { listClarifications } from "../../tools/list-clarifications.js";
import { describeRequest } from "../clarifications/render.js";
import type { Question } from "../clarifications/request.js";
import { forDisplay } from "../core/tool.js";
import { describeError, errorCode } from "../text/errors.js";
import { oneLine, printable } from "../text/format.js";
import type { Invocation } from "./invocation.js";

const say = (line: string): boolean => process.stdout.write(`${line}\n`);

/** Puts each open question to the person at the terminal. Ctrl-C stops; what was answered until then is saved. */
export async function walkThroughQuestions(
  { call, print, view }: Invocation,
  id: string | undefined,
  flags: Record<string, unknown>,
): Promise<void> {
  const { requests } = forDisplay((await call(listClarifications, flags.replace ? { status: "answered" } : {})).data);
  const chosen = requests.filter(({ request_id, agent_id }) => !id || id === request_id || id === agent_id);
  if (chosen.length === 0) say(id ? `${printable(id)} has no open question.` : "No question is open.");
  for (const request of chosen) {
    say(`\n${describeRequest(request, view)}`);
    const responses = [];
    let stopped = false;
    let complete = true;
    for (const question of request.questions) {
      const earlier = request.responses.find(({ question_id }) => question_id === question.question_id)?.answer;
      const answer: string | undefined = stopped ? "" : await askPerson(question, earlier);
      stopped ||= answer === undefined;
      if (answer) responses.push({ question_id: question.question_id, answer });
      else complete &&= question.type === "optional" || earlier !== undefined;
    }
    try {
      if (responses.length > 0)
        print(
          await call(answerClarification, {
            resume_signal: complete,
            ...flags,
            request_id: request.request_id,
            responses,
          }),
        );
    } catch (error) {
      // Somebody else was quicker, or the asker added a question meanwhile. The other requests still wait.
      if (errorCode(error) !== "not_open" && errorCode(error) !== "missing_answer") throw error;
      say(describeError(error));
    }
    if (stopped) return;
  }
}

/** The answer; empty when skipped, undefined when the person stopped. */
async function askPerson(
  { text: question, options = [], current_assumption }: Question,
  earlier: string | undefined,
): Promise<string | undefined> {
  const message = oneLine(question);
  const choices = [...new Set([earlier, ...options, current_assumption].flatMap((choice) => choice || []))];
  const numbered = choices.map((choice, at) => ({
    value: choice,
    label: `${at + 1}. ${oneLine(choice)}`,
    ...(choice === current_assumption && { hint: "the agent's assumption" }),
  }));
  const given =
    choices.length === 0
      ? await text({ message, placeholder: "Leave it empty to skip" })
      : await autocomplete<string>({
          message: `${message} (type a number, or your own answer)`,
          filter: () => true,
          options() {
            const typed = this.userInput.trim();
            // The space keeps these two values apart from every choice, so that the cursor never stays on them.
            if (!typed) return [...numbered, { value: " ", label: "Skip" }];
            const meant = /^\d+$/.test(typed) ? numbered[Number(typed) - 1] : undefined;
            return [...(meant ? [meant] : []), { value: `${typed} `, label: `Answer with "${typed}"` }];
          },
        });
  return isCancel(given) ? undefined : (given ?? "").trim();
}
