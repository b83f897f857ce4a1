// The question as a form in the asker's own host. A person may take longer than a call waits, so a form outlives its call.
import { type Context, perHost, withSignal } from "../core/context.js";
import { describeError, errorCode } from "../text/errors.js";
import { printable } from "../text/format.js";
import { redact } from "../text/redact.js";
import { answer, type ClarificationReply } from "./answer.js";
import type { Clarification } from "./request.js";
import { keepUnused } from "./store.js";

interface Form {
  questionCount: number;
  closer: AbortController;
  isOpen: boolean;
  failure?: string;
}

const formsOf = perHost(() => new Map<string, Form>());

/** Shows a form if the owner opted in, unless one with the same questions is still up. */
export function showForm(request: Clarification, context: Context): void {
  const earlier = formsOf(context).get(request.request_id);
  if (!context.caller.elicit || !context.config.clarifications.elicit) return;
  if (earlier?.isOpen && earlier.questionCount === request.questions.length) return;
  earlier?.closer.abort();
  const form: Form = { questionCount: request.questions.length, closer: new AbortController(), isOpen: true };
  formsOf(context).set(request.request_id, form);
  void awaitForm(request, form.closer.signal, withSignal(context, context.shutdown))
    .catch((error: unknown) => {
      form.failure = `The form did not give an answer: ${describeError(error)}`;
    })
    .finally(() => {
      form.isOpen = false;
    });
}

/** Takes down the form of a request that is over. For one that is not, it gives the reason why its form failed. */
export function reviewForm({ request_id, status }: Clarification, context: Context): string | undefined {
  const form = formsOf(context).get(request_id);
  if (status === "pending") return form?.failure;
  if (form?.isOpen) form.closer.abort();
  formsOf(context).delete(request_id);
  return undefined;
}

/** Some hosts decline a form without showing it, so anything but an accepted form leaves the request open. */
async function awaitForm(request: Clarification, signal: AbortSignal, context: Context): Promise<void> {
  const { request_id, agent_id, questions } = request;
  const shown = (text: string): string => redact(printable(text));
  const fields = questions.map(({ question_id, text, options, type }) => {
    const description = options?.length ? shown(`Options: ${options.join("; ")}`) : undefined;
    return [question_id, { title: shown(text), description, required: type !== "optional" }] as const;
  });
  const values = await context.caller.elicit?.(`${agent_id} needs a decision.`, Object.fromEntries(fields), signal);
  const responses = Object.entries(values ?? {}).flatMap(([question_id, value]) =>
    typeof value === "string" && value.trim() ? [{ question_id, answer: value }] : [],
  );
  if (responses.length === 0) return;
  const reply: ClarificationReply = {
    request_id,
    responses,
    resume_signal: true,
    answered_by: "the user, in a form",
    answerer: "person",
  };
  try {
    // The person's word outranks an answer that came meanwhile and has not been collected.
    await answer({ ...reply, replace: true }, context);
  } catch (error) {
    if (errorCode(error) === "missing_answer") await answer({ ...reply, resume_signal: false }, context);
    else if (errorCode(error) === "not_open") await keepUnused(agent_id, reply, context);
    else throw error;
  }
}
