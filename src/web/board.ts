// What the page is told of the inbox and the agents.
import { requestOf } from "../channels/pane.js";
import { listRequests, unlessRefusedFolder } from "../clarifications/list.js";
import type { Clarification } from "../clarifications/request.js";
import type { Context } from "../core/context.js";
import { forDisplay } from "../core/tool.js";
import { type InboxItem, readItems, waitsForOwner } from "../inbox/items.js";
import { itemsInScope } from "../inbox/scope.js";
import { shownItem } from "../inbox/summary.js";
import { type Inspection, urgencyOf } from "../panes/inspect.js";
import { paneKey } from "../panes/multiplexers/multiplexer.js";
import { runningSupervisors } from "../store/presence.js";
import { sha256 } from "../text/format.js";
import { mapStrings, redact } from "../text/redact.js";
import { optionToApprove } from "../workflows/answer-item.js";

export type BoardItem = ReturnType<typeof boardItem>;
export type BoardAgent = ReturnType<typeof boardAgent>;

export interface PageBoard {
  /** Changes with anything else here. */
  version: string;
  items: BoardItem[];
  agents: BoardAgent[];
  supervised: boolean;
  home: string;
  /** Why nothing can be shown. */
  warning?: string | undefined;
}

export function forPage<Data>(data: Data): Data {
  return forDisplay(mapStrings(data, redact));
}

export async function readBoard(inspections: readonly Inspection[], context: Context): Promise<PageBoard> {
  const items = itemsInScope(readItems(context), inspections, undefined, context).filter(waitsForOwner);
  const requests = await pendingFor(items, context);
  const byKey = new Map(
    inspections
      .filter(({ program }) => program.role === "agent")
      .sort((a, b) => urgencyOf(a.verdict) - urgencyOf(b.verdict))
      .map((seen) => [paneKey(seen.pane), seen]),
  );
  const shown = forPage({
    items: items.flatMap((item) => {
      const request = requests.get(item.id);
      return item.clarification && !request ? [] : [boardItem(item, request, byKey.get(item.from?.key ?? ""))];
    }),
    agents: [...byKey.values()].map(boardAgent),
    supervised: runningSupervisors(context).size > 0,
    home: context.home,
  });
  return { ...shown, version: sha256(JSON.stringify(shown)).slice(0, 16) };
}

/** The requests for clarification that are still open, by the id of their item. */
export async function pendingFor(items: readonly InboxItem[], context: Context): Promise<Map<string, Clarification>> {
  if (!items.some(({ clarification }) => clarification)) return new Map();
  const { requests } = await listRequests(context, "pending").catch(unlessRefusedFolder);
  return new Map(
    items.flatMap(({ id, clarification }) =>
      requests.filter(({ request_id }) => request_id === clarification?.requestId).map((request) => [id, request]),
    ),
  );
}

/** Stands for what the owner has read. An answer must give it back. */
export function contentIdOf({ kind, subject, request }: InboxItem, clarification: Clarification | undefined): string {
  return sha256(JSON.stringify([kind, subject, request, clarification?.questions])).slice(0, 24);
}

/** The kind of answer that an item takes, besides a denial. */
export function answerKindOf({ kind, request, clarification }: InboxItem): "approve" | "reply" | "clarify" | "none" {
  if (clarification) return "clarify";
  if (request?.kind === "question") return "reply";
  if (request) return request.kind === "login" || request.kind === "menu" ? "none" : "approve";
  return ["asked", "denied", "unfinished"].includes(kind) ? "reply" : "none";
}

function boardItem(item: InboxItem, request: Clarification | undefined, seen: Inspection | undefined) {
  const verdict = seen && !item.kept && requestOf(seen)?.id === item.id ? seen.verdict : undefined;
  const option = verdict && optionToApprove(verdict);
  return {
    ...shownItem(item),
    content_id: contentIdOf(item, request),
    takes: answerKindOf(item),
    agent_key: item.from?.key,
    location: item.from?.location,
    cwd: item.from?.cwd ?? request?.project,
    /** The only approval on offer, where that is not for this once. */
    lasting: option?.effect === "allow_always" ? option.label : undefined,
    multi_select: verdict?.dialog?.multi_select,
    clarification: request && {
      task: request.task,
      reason: request.reason,
      questions: request.questions.map((question) => ({
        ...question,
        answer: request.responses.find(({ question_id }) => question_id === question.question_id)?.answer,
      })),
    },
  };
}

function boardAgent({ pane, verdict, snapshot }: Inspection) {
  const { agent, state, kind, since, waiting_for, error } = verdict;
  return {
    key: paneKey(pane),
    pane: pane.id,
    location: pane.location,
    cwd: pane.cwd,
    session: snapshot.log?.session ?? pane.direct?.session,
    agent,
    state,
    kind,
    since,
    note: waiting_for ? `Waits for ${waiting_for}` : error,
  };
}
