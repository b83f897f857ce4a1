import { fairShare } from "../core/budget.js";
import type { View } from "../core/tool.js";
import { clip, fence, oneLine, plural } from "../text/format.js";
import type { Requests } from "./list.js";
import {
  type Answerer,
  type Clarification,
  type Question,
  type QuestionAnswer,
  type Status,
  unanswered,
} from "./request.js";

const lines = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n");

const ANSWERER: Record<Answerer, string> = { person: "a person", agent: "an agent", unknown: "a person or a script" };

export function renderForAsker(request: Clarification, view: View): string {
  const { request_id, agent_id, status, responses, note } = request;
  const resume = view.suggest("request_clarification", { request_id });
  const headline: Record<Status, string> = {
    answered: `${view.style.green("answered")}: ${request_id}, ${whoAnswered(request)}`,
    pending: `${view.style.yellow("pending")}: ${request_id} (agent_id ${agent_id}) is open.`,
    expired: `${view.style.red("expired")}: ${request_id} was not answered in time.`,
    cancelled: `cancelled: ${request_id} was withdrawn.`,
  };
  const next: Record<Status, string | false> = {
    answered: false,
    pending: request.work_continues
      ? `Go on with other work, and collect the answer before you finish: ${resume}`
      : `Do not finish or guess. To keep waiting: ${resume}`,
    expired: responses.some(({ assumed }) => assumed)
      ? "An assumption is yours, not an answer. If you act on it, say so in your report."
      : "You stated no assumption. Ask again, or report that this is open.",
    cancelled: false,
  };
  const head = lines(headline[status], note, next[status]);
  if (status === "cancelled") return head;
  const parts = request.questions.flatMap((question) => [
    `${question.question_id}: ${clip(oneLine(question.text), 120)}`,
    ...answerLines(question, request),
  ]);
  if (request.additional_context) parts.push(`Also: ${request.additional_context}`);
  const whole = lines(...parts);
  const max_chars = Math.min(200_000, Math.ceil(whole.length / 1000) * 1000 + 2000);
  const rest = `Text that ends in … was cut. In full: ${view.suggest("request_clarification", { request_id, max_chars })}`;
  const frameChars = lines(head, fence(whole), rest).length - whole.length;
  const shown = fitted(parts, view.maxChars - frameChars);
  return lines(head, fence(shown), shown !== whole && rest);
}

/** A file from the first release names its answerer, but not its kind. */
function whoAnswered({ answered_by, answerer }: Clarification): string {
  if (!answered_by) return "in a file written by a person or a script";
  const name = clip(oneLine(answered_by), 200);
  return answerer ? `by ${ANSWERER[answerer]} (${name})` : `by ${name}`;
}

/** The parts as lines. Only the longest are cut, so that none pushes out the next. */
function fitted(parts: readonly (string | false | undefined)[], room: number): string {
  const present = parts.flatMap((part) => part || []);
  const share = fairShare(
    present.map(({ length }) => length),
    room - present.length,
  );
  return lines(...present.map((part) => clip(part, Math.max(20, share))));
}

export function renderForAnswerer(request: Clarification & { idle_pane?: string | undefined }, view: View): string {
  const { request_id, agent_id, status, idle_pane } = request;
  const open = unanswered(request.questions, request.responses).map(({ question_id }) => question_id);
  if (status === "pending")
    return `pending: saved, and ${agent_id} keeps waiting on ${request_id}.${open.length > 0 ? ` Still open: ${open.join(", ")}.` : ""}`;
  const wake = {
    pane: idle_pane,
    text: `Your question is answered. Call request_clarification with request_id ${request_id}.`,
  };
  return lines(
    `${view.style.green("answered")}: ${request_id} of ${agent_id}.`,
    idle_pane &&
      `The asker has gone idle and will not see this by itself. Wake it: ${view.suggest("nudge_pane", wake)}`,
  );
}

export function renderRequests(data: Requests & { status: Status | "all"; cursor: string }, view: View): string {
  const { status, problems, cursor } = data;
  // The oldest open question is the most urgent; of finished ones the newest matter.
  const requests = (status === "pending" ? data.requests : data.requests.toReversed()).toSorted(
    (a, b) => Number(b.own_worker ?? 0) - Number(a.own_worker ?? 0),
  );
  const count = plural(requests.length, status === "all" ? "request" : `${status} request`);
  const open = requests.find((request) => request.status === "pending");
  const responses = open?.questions.slice(0, 5).map(({ question_id }) => ({ question_id, answer: "…" }));
  const footer = lines(
    ...problems.slice(0, 5).map((problem) => `Unreadable: ${clip(problem, 300)}`),
    problems.length > 5 && `${problems.length - 5} more files are unreadable.`,
    open && `Answer: ${view.suggest("answer_clarification", { request_id: open.request_id, responses })}`,
    status === "pending" &&
      cursor.length < 500 &&
      `Wait for a new one: ${view.suggest("list_clarifications", { wait_seconds: 45, cursor: cursor || undefined })}`,
  );
  let room = view.maxChars - footer.length - 200;
  const sizes = requests.map((request) => describeRequest(request, view).length);
  const share = Math.max(Math.min(2000, room), fairShare(sizes, room));
  const blocks: string[] = [];
  for (const request of requests) {
    const block = describeRequest(request, view, share - 1);
    room -= block.length + 1;
    if (room < 0 && blocks.length > 0) break;
    blocks.push(block);
  }
  const rest = requests.length - blocks.length;
  return lines(`${count}.`, ...blocks, rest > 0 && `${rest} more not shown; raise max_chars.`, footer);
}

/** One request, as whoever is to answer it needs to see it. */
export function describeRequest(request: Clarification, { style }: View, maxChars = Number.POSITIVE_INFINITY): string {
  const { request_id, agent_id, status, pane, timestamp, work_continues } = request;
  const facts = [
    request.own_worker && "your worker",
    status === "answered" ? `answered ${whoAnswered(request)}` : status,
    `asked ${clip(oneLine(timestamp), 40)}`,
    pane && `pane ${clip(oneLine(pane), 60)}`,
    request.project && `project ${clip(oneLine(request.project), 120)}`,
    work_continues && status === "pending" && "still working",
  ];
  const field = (label: string, value: string | boolean | undefined): string | false =>
    typeof value === "string" && value !== "" && `${label}: ${value}`;
  const questions = request.questions.flatMap((question) => [
    `${question.question_id}${question.type === "blocking" ? "" : ` (${question.type})`}: ${question.text}`,
    field("  Context", question.context),
    field("  Options", question.options?.join(" | ")),
    field("  Assumes", question.current_assumption),
    ...answerLines(question, request),
  ]);
  const body = [
    ...questions,
    field("Task", request.task),
    field("Blocked at", request.blocked_at),
    field("Reason", request.reason),
    field("State", request.current_state),
    field("Can resume with", request.can_resume_with),
    field("Meanwhile", request.parallel_work_available),
    field("Other fields", request.other_fields),
    field("Also", request.additional_context),
  ];
  const head = `${style.bold(request_id)} from ${oneLine(agent_id)} (${facts.filter(Boolean).join(", ")})`;
  const whole = lines(head, fence(lines(...body)), request.note);
  if (whole.length <= maxChars + 1) return whole;
  const rest = "Text that ends in … was cut; raise max_chars.";
  const room = maxChars - lines(head, fence(""), rest, request.note).length;
  return lines(head, fence(fitted(body, room)), rest, request.note);
}

function answerLines({ question_id }: Question, { responses, status }: Clarification): string[] {
  const found: QuestionAnswer | undefined = responses.find((answer) => answer.question_id === question_id);
  if (!found) return status === "answered" || status === "expired" ? ["  Not answered."] : [];
  const { answer, assumed, answerer, context, reasoning, additional_context } = found;
  const label = assumed ? "ASSUMPTION, not an answer" : answerer ? `Answer, by ${ANSWERER[answerer]}` : "Answer";
  return [
    `  ${label}: ${answer.trimEnd()}`,
    context && `  Context: ${context}`,
    reasoning && `  Reasoning: ${reasoning}`,
    additional_context && `  Also: ${additional_context}`,
  ].flatMap((line) => line || []);
}
