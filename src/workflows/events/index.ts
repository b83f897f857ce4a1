import { paneContext } from "../../channels/context.js";
import { paneSession } from "../../channels/pane-session.js";
import { awaitRequests, cursorOf, isNew, listRequests, unlessRefusedFolder } from "../../clarifications/list.js";
import type { Clarification } from "../../clarifications/request.js";
import { type Context, withSignal } from "../../core/context.js";
import type { PaneRound } from "../../panes/watch/index.js";
import { watch } from "../../panes/watch/index.js";
import type { Waking } from "../../panes/watch/pace.js";
import { PANE_EVENTS, type PaneEvent } from "../../panes/watch/tracker.js";
import { redactedLine } from "../../text/redact.js";
import { briefOf, type OpenQuestion } from "../pane-questions.js";
import type { Cursor } from "./cursor.js";

export const EVENTS = [...PANE_EVENTS, "question"] as const;
export type EventName = (typeof EVENTS)[number];

export interface QuestionEvent extends OpenQuestion {
  event: "question";
}

export type WatchEvent =
  | (PaneEvent & {
      /** With `idle`: the start of the last reply. */ reply?: string | undefined;
    })
  | QuestionEvent;

const REPLY_CHARS = 400;
const MAX_PAUSE_MS = 120_000;

export interface WatchScope extends Omit<Waking, "wakeOn"> {
  /** By default, every agent's pane but the caller's, including those that open later. */
  panes?: readonly string[] | undefined;
  filter?: string | undefined;
  until: readonly EventName[];
  /** Let a model judge the screens that no parser knows. */
  llm?: boolean | undefined;
}

/** What one look found. */
export interface Round extends Omit<PaneRound, "events"> {
  events: WatchEvent[];
}

/** The one stream of what happens in panes and of new questions. It yields after each look, until the caller stops. */
export async function* events(scope: WatchScope, cursor: Cursor, context: Context): AsyncGenerator<Round> {
  // A model that is still being asked when the stream ends is stopped.
  const ended = new AbortController();
  const signal = AbortSignal.any([context.signal, ended.signal]);
  const panes = scope.panes?.length ? scope.panes : undefined;
  const until = scope.until.filter((name) => name !== "question");
  const asksToo = scope.until.includes("question");
  // It stands for all open questions, also those of panes that are not watched.
  let open = "";
  const wakeOn = async (waking: AbortSignal): Promise<unknown> =>
    awaitRequests(withSignal(context, waking), "pending", MAX_PAUSE_MS, open).catch(unlessRefusedFolder);
  const options = { ...scope, panes, until, known: cursor.panes, wakeOn: asksToo ? wakeOn : undefined };
  try {
    for await (const round of watch(options, paneContext(withSignal(context, signal)))) {
      const { requests } = asksToo
        ? await listRequests(context, "pending").catch(unlessRefusedFolder)
        : { requests: [] };
      open = cursorOf(requests);
      const watched = panes || scope.filter ? round.watched.map(({ pane }) => pane.id) : undefined;
      const inPanes = await Promise.all(round.events.map((event) => withReply(event, round)));
      yield { ...round, events: [...inPanes, ...(asksToo ? newQuestions(requests, watched, cursor) : [])] };
    }
  } finally {
    ended.abort();
  }
}

async function withReply(event: PaneEvent, { watched, context }: PaneRound): Promise<WatchEvent> {
  const seen = event.event === "idle" ? watched.find(({ pane }) => pane.id === event.pane) : undefined;
  const reply = seen?.snapshot.log && (await paneSession(seen, context)).last_reply?.text;
  return reply ? { ...event, reply: redactedLine(reply, REPLY_CHARS) } : event;
}

/** The open questions not reported yet: of the given panes, or of no known pane, or with no list, all. */
function newQuestions(
  requests: readonly Clarification[],
  panes: readonly string[] | undefined,
  cursor: Cursor,
): QuestionEvent[] {
  const relevant = requests.filter(({ pane }) => !panes || !pane || panes.includes(pane));
  const fresh = relevant.filter((request) => isNew(request, cursor.questions));
  cursor.questions = cursorOf(relevant);
  return fresh.map((request) => ({ event: "question", ...briefOf(request, request.pane) }));
}
