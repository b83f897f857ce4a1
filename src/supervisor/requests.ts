// The requests that no pane's output announces: questions, and calls that wait in a hook.
import { hookRequests, hookSessions } from "../channels/hook.js";
import { awaitRequests, cursorOf, listRequests, unlessRefusedFolder } from "../clarifications/list.js";
import type { Context } from "../core/context.js";
import { mirrorQuestions } from "../inbox/questions.js";
import { changeOf } from "../panes/watch/pace.js";

const MAX_PAUSE_MS = 120_000;

/** Brings the inbox's questions up to date, and gives a cursor for `nextRequest`. */
export async function mirrorPending(context: Context): Promise<string> {
  const listedMs = context.now();
  const { requests } = await listRequests(context, "pending").catch(unlessRefusedFolder);
  await mirrorQuestions(requests, listedMs, context);
  return cursorOf(requests);
}

export function nextRequest(cursor: string, context: Context): Promise<unknown> {
  return Promise.race([
    awaitRequests(context, "pending", MAX_PAUSE_MS, cursor).catch(unlessRefusedFolder),
    ...[hookRequests, hookSessions].map((records) => changeOf(records.folder(context), context.signal)),
  ]);
}
