// An item as people and programs are shown it.
import type { LiveAgent } from "../channels/request.js";
import { WAITS } from "../panes/verdict.js";
import { localTime, plural } from "../text/format.js";
import { redactedLine } from "../text/redact.js";
import type { InboxItem } from "./items.js";

/** One line for a person. */
export function summaryOf(item: InboxItem): string {
  const { from, subject, why, clarification } = item;
  if (clarification) {
    const { asker, pane, requestId } = clarification;
    return `Agent ${quoted(asker, 60)}${pane ? ` in ${pane}` : ""} asks ${quoted(subject)} (${requestId})`;
  }
  if (!from) return `Nothing is answered until this is mended: ${subject}`;
  if (item.kind === "exited")
    return `${from.pane}: ${from.agent} has exited${from.session ? `; its session ${from.session} can be resumed` : ""}`;
  return `${whoIs(from)} ${predicateOf(item)}${why ? ` (it ${why})` : ""}`;
}

/** It follows the name of the agent. */
export function predicateOf({ kind, subject, request, atMs, todos = [] }: InboxItem): string {
  const said = subject ? `: ${quoted(subject, 300)}` : "";
  const waits = request ? `waits for ${WAITS[request.kind]}: ${quoted(subject)}` : `waits for ${quoted(subject)}`;
  switch (kind) {
    case "dialog":
      return waits;
    case "loop":
      return `is in a loop, and ${waits}`;
    case "set_aside":
      return `has gone on without ${quoted(subject)}, which is set aside for you`;
    case "question":
      return `asks ${quoted(subject)}`;
    case "asked":
      return `ended its turn with a question${said}`;
    case "denied":
      return "stopped at a denial, and waits to be told what to do instead";
    case "unfinished":
      return `stopped with ${plural(todos.length, "open todo")}, first ${quoted(todos[0], 80)}${said}`;
    case "finished":
      return `has finished${said}`;
    case "limit":
      return `is limited${atMs === undefined ? "" : ` until ${localTime(atMs)}`}${said}`;
    case "stalled":
      return `has shown no progress since ${localTime(atMs ?? 0)}${subject && `, and retries after ${quoted(subject)}`}`;
    case "exited":
      return "has exited";
    default:
      return `stopped with an error${said}`;
  }
}

/** The fields of `inbox --json`. */
export function shownItem(item: InboxItem) {
  const { id, kind, openedAt, from, subject, why, todos, request, clarification, closed } = item;
  return {
    id,
    kind,
    summary: summaryOf(item),
    opened_at: openedAt,
    delivered_at: Object.values(item.notices ?? {}).find((notice) => "deliveredAt" in notice)?.deliveredAt,
    pane: from?.pane ?? clarification?.pane,
    agent: from?.agent ?? clarification?.asker,
    session: from?.session,
    cwd: from?.cwd,
    subject,
    why,
    todos,
    dialog: request?.kind,
    detail: request?.detail,
    options: request?.options,
    risk: request?.risk,
    risk_reason: request?.riskReason,
    truncated: request && !request.whole,
    request_id: clarification?.requestId,
    closed,
  };
}

/** Such as `%3 (api:0.0, NAME)`. */
export function whoIs({ pane, location, agent }: Pick<LiveAgent, "pane" | "location" | "agent">): string {
  return `${pane} (${[location, agent].filter(Boolean).join(", ")})`;
}

/** An agent's text, as a short quotation. */
export function quoted(text: string | undefined, maxChars = 160): string {
  return JSON.stringify(redactedLine(text ?? "", maxChars));
}

/** The commands with which a person settles an item. */
export function answerCommandsOf({ id, kind, from, request, clarification }: InboxItem): string[] {
  const [approve, deny, reply] = [`watchmate approve ${id}`, `watchmate deny ${id}`, `watchmate reply ${id} ANSWER`];
  if (clarification) return [`watchmate answer ${clarification.requestId}`];
  if (kind === "asked" || kind === "denied" || request?.kind === "question") return [reply, deny];
  if (request && request.kind !== "login" && request.kind !== "menu") return [approve, deny];
  if (kind === "exited" && from?.session) return [`watchmate start ${from.agent} --resume ${from.session}`, deny];
  return from && kind !== "exited" ? [`watchmate check ${from.pane}`, deny] : [deny];
}
