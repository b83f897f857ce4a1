import { cursorOf, isNew, listRequests } from "../../clarifications/list.js";
import type { Context } from "../../core/context.js";
import type { Verdict } from "../../panes/verdict.js";
import { PANE_EVENTS, type PaneEvent, watch } from "../../panes/watch/index.js";
import { errorCode } from "../../text/errors.js";
import { paneContext } from "../caller.js";
import { briefOf, type OpenQuestion } from "../pane-questions.js";
import type { Cursor } from "./cursor.js";

export const EVENTS = [...PANE_EVENTS, "question"] as const;
export type EventName = (typeof EVENTS)[number];

export interface QuestionEvent extends OpenQuestion {
  event: "question";
}

export type WatchEvent = PaneEvent | QuestionEvent;

export interface Scope {
  /** By default, every agent's pane but the caller's, including those that open later. */
  panes?: readonly string[] | undefined;
  filter?: string | undefined;
  until: readonly EventName[];
  /** Let a model judge the screens that no parser knows. */
  llm?: boolean | undefined;
}

/** What one look found. */
export interface Round {
  events: WatchEvent[];
  /** Of every pane that is watched. */
  verdicts: Verdict[];
  /** Some pane has changed and has not yet held still for long enough. */
  settling: boolean;
}

/** The one stream of what happens in panes and of new questions. It yields after each look, until the caller stops. */
export async function* events(scope: Scope, cursor: Cursor, context: Context): AsyncGenerator<Round> {
  // A model that is still being asked when the stream ends is stopped.
  const ended = new AbortController();
  const signal = AbortSignal.any([context.signal, ended.signal]);
  const panes = scope.panes?.length ? scope.panes : undefined;
  const until = scope.until.filter((name) => name !== "question");
  try {
    for await (const round of watch(
      { ...scope, panes, until, known: cursor.panes },
      paneContext({ ...context, signal }),
    )) {
      const watched = panes || scope.filter ? round.verdicts.map(({ pane }) => pane) : undefined;
      const asked = scope.until.includes("question") ? await newQuestions(watched, cursor, context) : [];
      yield { ...round, events: [...round.events, ...asked] };
    }
  } finally {
    ended.abort();
  }
}

/** The open questions not reported yet: of the given panes, or of no known pane, or with no list, all. */
async function newQuestions(
  panes: readonly string[] | undefined,
  cursor: Cursor,
  context: Context,
): Promise<QuestionEvent[]> {
  const { requests } = await listRequests(context, "pending").catch((error: unknown) => {
    // Nobody can ask through a refused folder, and scan_panes reports it.
    if (errorCode(error) === "unsafe_folder") return { requests: [] };
    throw error;
  });
  const relevant = requests.filter(({ pane }) => !panes || !pane || panes.includes(pane));
  const fresh = relevant.filter((request) => isNew(request, cursor.questions));
  cursor.questions = cursorOf(relevant);
  return fresh.map((request) => ({ event: "question", ...briefOf(request, request.pane) }));
}
