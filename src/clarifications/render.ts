import type { View } from "../core/tool.js";
import { clip, fence, oneLine, plural } from "../text/format.js";
import type { Requests } from "./list.js";
import { type Answer, type Clarification, type Question, type Status, unanswered } from "./request.js";

const lines = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n");

export function renderForAsker(request: Clarification, view: View): string {
  const { request_id, agent_id, status, answered_by, responses, note } = request;
  const resume = view.suggest("request_clarification", { request_id });
  const headline: Record<Status, string> = {
    answered: `${view.style.green("answered")}: ${request_id}${answered_by ? `, by ${oneLine(answered_by)}` : ""}`,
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
  const exchange = request.questions.map((question) =>
    lines(`${question.question_id}: ${clip(oneLine(question.text), 120)}`, answerLines(question, request)),
  );
  const body = lines(...exchange, request.additional_context && `Also: ${request.additional_context}`);
  // The next step comes before the answers, so that a long answer cannot push it out.
  return lines(headline[status], note, next[status], status !== "cancelled" && fence(body));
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
  const requests = status === "pending" ? data.requests : data.requests.toReversed();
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
  const blocks: string[] = [];
  for (const request of requests) {
    const block = describeRequest(request, view, Math.max(400, room - 300));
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
    status,
    `asked ${clip(oneLine(timestamp), 40)}`,
    pane && `pane ${clip(oneLine(pane), 60)}`,
    work_continues && status === "pending" && "still working",
  ];
  const field = (label: string, value: string | boolean | undefined): string | false =>
    typeof value === "string" && value !== "" && `${label}: ${value}`;
  const questions = request.questions.map((question) =>
    lines(
      `${question.question_id}${question.type === "blocking" ? "" : ` (${question.type})`}: ${question.text}`,
      field("  Context", question.context),
      field("  Options", question.options?.join(" | ")),
      field("  Assumes", question.current_assumption),
      answerLines(question, request),
    ),
  );
  const body = lines(
    ...questions,
    field("Blocked at", request.blocked_at),
    field("Reason", request.reason),
    field("State", request.current_state),
    field("Can resume with", request.can_resume_with),
    field("Meanwhile", request.parallel_work_available),
  );
  return lines(
    `${style.bold(request_id)} from ${oneLine(agent_id)} (${facts.filter(Boolean).join(", ")})`,
    fence(clip(body, maxChars)),
    request.note,
  );
}

function answerLines({ question_id }: Question, { responses, status }: Clarification): string | false {
  const found: Answer | undefined = responses.find((answer) => answer.question_id === question_id);
  if (!found) return (status === "answered" || status === "expired") && "  Not answered.";
  const { answer, assumed, context, reasoning, additional_context } = found;
  return lines(
    `  ${assumed ? "ASSUMPTION, not an answer" : "Answer"}: ${answer.trimEnd()}`,
    context && `  Context: ${context}`,
    reasoning && `  Reasoning: ${reasoning}`,
    additional_context && `  Also: ${additional_context}`,
  );
}
