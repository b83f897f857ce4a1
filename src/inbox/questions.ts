import { shortId } from "../channels/request.js";
import { listRequests } from "../clarifications/list.js";
import type { Clarification } from "../clarifications/request.js";
import type { Context } from "../core/context.js";
import { noteOwnerAnswer } from "../store/presence.js";
import { redactedLine } from "../text/redact.js";
import { closeItem, type InboxContext, openItem, readItems } from "./items.js";

/** Gives each open request for clarification an item, and closes the items of the others. */
export async function mirrorQuestions(
  pending: readonly Clarification[],
  seenMs: number,
  context: Context & InboxContext,
): Promise<void> {
  // An added question makes a request new again.
  const byId = new Map(pending.map((request) => [shortId(request.request_id, request.questions.length), request]));
  const items = readItems(context).filter(({ kind }) => kind === "question");
  for (const [id, { request_id, agent_id, pane, questions }] of byId) {
    if (items.some((item) => item.id === id)) continue;
    const subject = redactedLine(questions.map(({ text }) => text).join(" "), 2000);
    const clarification = { requestId: request_id, asker: agent_id, pane };
    await openItem({ id, kind: "question", kept: true, subject, clarification }, seenMs, context);
  }
  const over = items.filter(({ id }) => !byId.has(id));
  const all = over.length > 0 ? (await listRequests(context, "all")).requests : [];
  for (const { id, clarification } of over) {
    const request = all.find(({ request_id }) => request_id === clarification?.requestId);
    // Another process may have seen a request that is newer than this listing.
    if (request?.status === "pending" && shortId(request.request_id, request.questions.length) === id) continue;
    const byOwner = request?.status === "answered" && request.answerer === "person";
    if ((await closeItem(id, byOwner ? "owner" : "elsewhere", context)) && byOwner) await noteOwnerAnswer(context);
  }
}
