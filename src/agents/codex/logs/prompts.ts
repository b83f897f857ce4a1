// What stands in the user's role, in the wordings of Codex 0.118 to 0.177.
import { parseJson } from "../../../text/json.js";
import { type Fields, fields, list, records, text } from "../../kit/fields.js";
import { answers, humanTextWithout, tagged } from "../../kit/human-text.js";
import type { Speech } from "../../kit/log-entry.js";

/** The editor extension and the desktop app (0.126) put open tabs and mentioned files before this. */
const REQUEST_HEADING = "## My request for Codex:";

const withoutInjections = humanTextWithout({
  tags: `environment_context user_instructions subagent_notification turn_aborted user_shell_command user_action skill
    hook_prompt recommended_plugins system_instruction system-reminder`,
  starts:
    /^(?:# AGENTS\.md instructions|Another language model started to solve this problem|Warning: (?:apply_patch was requested|The maximum number of unified exec))/,
});

function humanText(raw: string): string {
  const typed = withoutInjections(raw);
  const request = typed.startsWith("#") ? typed.indexOf(REQUEST_HEADING) : -1;
  return request < 0 ? typed : typed.slice(request + REQUEST_HEADING.length).trim();
}

export function prompt(texts: readonly string[]): Speech {
  const reply = tagged(texts[0] ?? "", "send_user_message_question_reply");
  if (reply) return answered(parseJson(reply));
  return { role: "user", text: texts.map(humanText).filter(Boolean).join("\n\n") };
}

/** Codex 0.177 appends the description of the chosen option to the question, on a line of its own. */
export function answered(questions: unknown): Speech {
  return answers(
    records(questions).map(({ question, answer }) => [text(question).split("\n", 1)[0] ?? "", plain(text(answer))]),
  );
}

/** The result of request_user_input names each question by its id alone. */
export function answeredById(given: Fields, callId: string): Speech {
  const pairs = Object.entries(given).map(
    ([id, answer]) => [id, plain(list(fields(answer).answers).map(text).join("\n"))] as const,
  );
  return { ...answers(pairs), fallback: true, answersCall: callId };
}

function plain(answer: string): string {
  return answer.replaceAll("user_note: ", "").replaceAll("\n", "; ");
}
