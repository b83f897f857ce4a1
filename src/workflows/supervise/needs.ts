import type { InboxItem, ItemKind } from "../../inbox/items.js";
import { summaryOf } from "../../inbox/summary.js";
import type { Verdict } from "../../panes/verdict.js";
import type { SupervisorRound } from "../../supervisor/index.js";

/** An item of the inbox, as a supervisor reports it to whoever runs it. */
export interface ReportedItem {
  id: string;
  need: "dialog" | "loop" | "error" | "stalled" | "exited" | "question" | "asked" | "denied" | "finished";
  pane: string | undefined;
  /** One line for a person. */
  summary: string;
  verdict?: Verdict | undefined;
  todos?: string[] | undefined;
  /** With `exited`: the arguments of start_agent that resume it. */
  resume?: { agent: string; resume: string; cwd: string | undefined } | undefined;
  request_id?: string | undefined;
}

/** What is set aside and a fault are reported among the supervisor's own actions. */
const NEEDS: Record<ItemKind, ReportedItem["need"] | undefined> = {
  dialog: "dialog",
  loop: "loop",
  question: "question",
  asked: "asked",
  denied: "denied",
  unfinished: "finished",
  finished: "finished",
  limit: "error",
  error: "error",
  stalled: "stalled",
  exited: "exited",
  set_aside: undefined,
  fault: undefined,
};

/** The items of a round that `reported` does not name. It is brought up to date. */
export function newItems(
  { items, watched }: SupervisorRound,
  told: { reported: string[] },
): { item: InboxItem; reported: ReportedItem }[] {
  const keyOf = ({ id, openedAt }: InboxItem): string => `${id} ${openedAt}`;
  const fresh = items.filter((item) => !told.reported.includes(keyOf(item)) && !item.dismissed);
  told.reported = items.map(keyOf);
  return fresh.flatMap((item) => {
    const { id, kind, from, todos, clarification } = item;
    const need = NEEDS[kind];
    const isExit = kind === "exited";
    const reported = need && {
      id,
      need,
      pane: from?.pane ?? clarification?.pane,
      summary: summaryOf(item),
      verdict: isExit ? undefined : watched.find(({ pane }) => pane.id === from?.pane)?.verdict,
      todos,
      resume: isExit && from?.session ? { agent: from.agent, resume: from.session, cwd: from.cwd } : undefined,
      request_id: clarification?.requestId,
    };
    return reported ? [{ item, reported }] : [];
  });
}
