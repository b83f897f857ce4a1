import { LRUCache } from "lru-cache";
import { uncollectedAnswers } from "../clarifications/list.js";
import { type Context, perHost } from "../core/context.js";
import { suggestCall } from "../core/tool.js";
import { callerSession } from "../sessions/index.js";

/** The requests made through this server, each with the thread that made it, since one server can serve several. */
const askedHere = perHost(() => new LRUCache<string, string>({ max: 1000 }));

const threadOf = ({ caller }: Context): string => String(caller.meta?.threadId ?? "");

export function rememberAsker(requestId: string, context: Context): void {
  askedHere(context).set(requestId, threadOf(context));
}

/** One line on an answer that waits for this caller, who asked through this server or an earlier one of its session. */
export async function answerNotice(context: Context): Promise<string | undefined> {
  const answered = await uncollectedAnswers(context);
  const session = answered.some((request) => request.session) ? (await callerSession(context))?.id : undefined;
  const mine = answered.filter(
    (request) =>
      askedHere(context).get(request.request_id) === threadOf(context) || (session && request.session === session),
  );
  const [first] = mine;
  if (!first) return undefined;
  const more = mine.length > 1 ? ` (and ${mine.length - 1} more)` : "";
  return `An answer has arrived${more}. If you asked, collect it: ${suggestCall("request_clarification", { request_id: first.request_id })}`;
}
