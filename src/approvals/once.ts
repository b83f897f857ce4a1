// A request is answered once. Both functions are called under the agent's lock.
import { liveAgentOf, requestOf } from "../channels/pane.js";
import type { Context } from "../core/context.js";
import { screenIdOf } from "../panes/identity.js";
import type { Inspection } from "../panes/inspect.js";
import { type Actor, type LastAnswer, lastAnswers } from "../store/answers.js";
import { refusal } from "../text/errors.js";

/** An agent that is slow to repaint still shows a dialog that it has an answer for. A second key would land in what comes next. */
export function refuseSecondAnswer(seen: Inspection, context: Context): void {
  const { key, pane } = liveAgentOf(seen);
  const { screen, call } = shownAs(seen);
  const last = lastAnswers.read(key, context);
  if (!last || last.reacted || last.screen !== screen) return;
  if (call && last.call ? call !== last.call : (seen.shownSinceMs ?? 0) > last.atMs) return;
  throw refusal(
    "already_answered",
    `this dialog was answered at ${new Date(last.atMs).toISOString()}, and ${pane} has not repainted since.`,
    'Wait for it. If the key was lost, keys "Down" shows that the agent responds, and lifts this.',
  );
}

/** Gives the record that it replaces. */
export function recordAnswer(seen: Inspection, by: Actor, context: Context): LastAnswer | undefined {
  const { key } = liveAgentOf(seen);
  const earlier = lastAnswers.read(key, context);
  lastAnswers.write(key, { ...shownAs(seen), requestId: requestOf(seen)?.id ?? "", by, atMs: context.now() }, context);
  return earlier;
}

export function shownAs(seen: Inspection): Pick<LastAnswer, "screen" | "call"> {
  return { screen: screenIdOf(seen), call: seen.reading.dialog?.call?.id };
}
