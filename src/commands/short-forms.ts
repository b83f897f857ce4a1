// Where a person has a shorter command than the flags that spell out a tool call.
import { isObject } from "../text/json.js";

type Words = (args: Record<string, unknown>) => string[] | undefined;

/** The words after `watchmate`, by tool. */
export const SHORT_FORMS: Readonly<Record<string, Words>> = {
  answer_clarification({ request_id, responses, replace }) {
    const given = [responses].flat().filter(isObject);
    const words = given.map(({ question_id, answer }) => (given.length > 1 ? `${question_id}=${answer}` : `${answer}`));
    return ["answer", String(request_id), ...words, ...(replace ? ["--replace"] : [])];
  },
  list_clarifications: ({ wait_seconds }) => (wait_seconds ? ["questions", "--watch"] : undefined),
};
