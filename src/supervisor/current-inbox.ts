import { withSignal } from "../core/context.js";
import { type InboxItem, readItems, waitsForOwner } from "../inbox/items.js";
import { itemsInScope } from "../inbox/scope.js";
import type { PaneContext } from "../panes/context.js";
import { filterPanes, type Survey, survey } from "../panes/find.js";
import { type Inspection, inspect, urgencyOf } from "../panes/inspect.js";
import { watch } from "../panes/watch/index.js";
import { Tracker } from "../panes/watch/tracker.js";
import { runningSupervisors } from "../store/presence.js";
import { describeError, errorCode, WatchmateError } from "../text/errors.js";
import { AgentSteps } from "./agents.js";
import { mirrorPending, nextRequest } from "./requests.js";

export interface CurrentInbox {
  /** What waits for the owner, oldest first. */
  items: InboxItem[];
  /** Every pane that fits the filter, those that need attention first. */
  inspections: Inspection[];
  /** Why the agents could not be looked at. */
  warning?: string | undefined;
}

/** The inbox as it stands now. For the agents that no supervisor looks after, this takes a step that sends nothing. */
export async function currentInbox(given: PaneContext, filter?: string): Promise<CurrentInbox> {
  const context = { ...given, unsaved: new Map() };
  await mirrorPending(context);
  let inspections: Inspection[] = [];
  let warning: string | undefined;
  try {
    const found = await survey(context, { withoutMultiplexer: true });
    inspections = await inspect(filterPanes(found.panes, filter), found, context);
    const { watched, shared } = unsupervised(inspections, found, context);
    const tracker = new Tracker(new Map(), [], undefined);
    await tracker.update(watched, found, context);
    await new AgentSteps().take({ found, filter, watched, starting: tracker.starting }, shared, context);
  } catch (error) {
    if (!(error instanceof WatchmateError) || errorCode(error) === "usage") throw error;
    warning = describeError(error);
  }
  return {
    items: itemsInScope(readItems(context), inspections, filter, context).filter(waitsForOwner),
    inspections: inspections.sort((a, b) => urgencyOf(a.verdict) - urgencyOf(b.verdict)),
    warning,
  };
}

/** Keeps the inbox current in the same way, and yields the agents after each look. It looks only at panes that may have changed. */
export async function* followInbox(
  given: PaneContext,
): AsyncGenerator<{ inspections: Inspection[]; context: PaneContext }> {
  const steps = new AgentSteps();
  let [questions, settling] = ["", false];
  const wakeOn = (signal: AbortSignal) => nextRequest(questions, withSignal(given, signal));
  const options = { until: [], known: new Map(), llm: false, withoutMultiplexer: true, wakeOn };
  for await (const round of watch({ ...options, hurried: () => settling }, given)) {
    const { found, starting, context } = round;
    questions = await mirrorPending(context);
    const { watched, shared } = unsupervised(round.watched, found, context);
    ({ settling } = await steps.take({ found, filter: undefined, watched, starting }, shared, context));
    yield { inspections: round.watched, context };
  }
}

function unsupervised(inspections: readonly Inspection[], found: Survey, context: PaneContext) {
  const running = runningSupervisors(context);
  const covered = [...running.values()]
    .filter(({ tmuxSocket }) => tmuxSocket === context.tmuxSocket)
    .flatMap((supervisor) => filterPanes(found.panes, supervisor.filter));
  return {
    watched: inspections.filter(({ pane }) => !covered.some(({ id }) => id === pane.id)),
    shared: { running: [...running.keys()], ownerAway: false, wokeMs: 0 },
  };
}
