// Who asks a question, for whom it works, and who answers.
import { isatty } from "node:tty";
import { LRUCache } from "lru-cache";
import { runsUnderAgent } from "../approvals/person.js";
import { paneContext, unlessPanesAreOutOfReach } from "../channels/context.js";
import type { Answerer, Asker, Clarification } from "../clarifications/request.js";
import { type Context, perHost, threadOf } from "../core/context.js";
import { survey } from "../panes/find.js";
import { paneKey } from "../panes/multiplexers/multiplexer.js";
import { withDetails } from "../sessions/discovery/details.js";
import { projectAt } from "../sessions/discovery/project.js";
import { callerSession } from "../sessions/index.js";
import { startedAgents } from "../store/started-agents.js";
import { redactedLine } from "../text/redact.js";
import { identifyCaller } from "./caller.js";

const MAX_TASK_CHARS = 200;

/** The workers that this server wrote a hand-off for, each with the thread that asked for it. */
const handedOff = perHost(() => new LRUCache<string, string>({ max: 1000 }));

export function rememberWorker(agentId: string, context: Context): void {
  handedOff(context).set(agentId, threadOf(context));
}

/** What the asker leaves unsaid comes from the record of its start, or else from its session's log. */
export async function describeAsker(said: Pick<Asker, "task" | "parent">, context: Context): Promise<Asker> {
  const [own, panes] = await Promise.all([
    callerSession(context, "request_clarification"),
    unlessPanesAreOutOfReach(survey(paneContext(context))),
  ]);
  const start = panes?.own && startedAgents.read(paneKey(panes.own), context);
  const given = said.task ?? start?.task;
  const task =
    typeof given === "string" ? given : own?.session && (await withDetails([own.session], context))[0]?.title;
  return {
    session: own?.id,
    pane: panes?.own?.id,
    project: (await projectAt(own?.session?.cwd ?? context.cwd, context.home)).root,
    task: task && redactedLine(task, MAX_TASK_CHARS),
    parent: said.parent ?? start?.parent ?? (own?.session?.parent || undefined),
  };
}

/** Marks the requests of the caller's own workers, and puts them first. A subagent may share its parent's session. */
export async function ownWorkersFirst(requests: readonly Clarification[], context: Context): Promise<Clarification[]> {
  const known = requests.some(({ parent, session }) => parent ?? session);
  const { session, pane } = known ? await identifyCaller("list_clarifications", context) : {};
  const isOwn = (request: Clarification): boolean =>
    handedOff(context).get(request.agent_id) === threadOf(context) ||
    (request.parent ? [session, pane].includes(request.parent) : Boolean(session) && request.session === session);
  return [
    ...requests.filter(isOwn).map((request) => ({ ...request, own_worker: true as const })),
    ...requests.filter((request) => !isOwn(request)),
  ];
}

/** Judged by the way in, and never by what the caller says of itself. A command line with no terminal could be either. */
export async function answererOf(context: Context): Promise<Answerer> {
  // Only a person can pair a browser, whoever has started the server.
  if (context.surface === "web") return "person";
  if (context.surface === "mcp" || (await runsUnderAgent(context))) return "agent";
  return context.surface === "cli" && isatty(0) ? "person" : "unknown";
}
