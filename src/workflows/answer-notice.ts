import { LRUCache } from "lru-cache";
import type { Clarification } from "../clarifications/request.js";
import { uncollectedAnswers } from "../clarifications/uncollected.js";
import { type Context, perHost, threadOf } from "../core/context.js";
import { suggestCall } from "../core/tool.js";
import { namedCaller } from "../sessions/discovery/caller.js";

/** The requests made through this server. */
const askedHere = perHost(() => new LRUCache<string, { agentId: string; thread: string }>({ max: 1000 }));

export function rememberAsker({ request_id, agent_id }: Clarification, context: Context): void {
  askedHere(context).set(request_id, { agentId: agent_id, thread: threadOf(context) });
}

/** One line on an answer that waits for this caller, who asked through this server or an earlier one of its session. */
export async function answerNotice(context: Context): Promise<string | undefined> {
  const own = [...askedHere(context)].filter(([, { thread }]) => thread === threadOf(context));
  const agentIds = new Map(own.map(([requestId, { agentId }]) => [requestId, agentId]));
  const session = async (): Promise<string | undefined> => (await namedCaller(context))?.id;
  const [first, ...rest] = await uncollectedAnswers({ agentIds, session }, context);
  if (!first) return undefined;
  const more = rest.length > 0 ? ` (and ${rest.length} more)` : "";
  return `An answer has arrived${more}. If you asked, collect it: ${suggestCall("request_clarification", { request_id: first.request_id })}`;
}
