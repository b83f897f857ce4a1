import { listRequests, unlessRefusedFolder } from "../clarifications/list.js";
import { type InboxItem, readItems, waitsForOwner } from "../inbox/items.js";
import { mirrorQuestions } from "../inbox/questions.js";
import { itemsInScope } from "../inbox/scope.js";
import type { PaneContext } from "../panes/context.js";
import { filterPanes, survey } from "../panes/find.js";
import { type Inspection, inspect, urgencyOf } from "../panes/inspect.js";
import { Tracker } from "../panes/watch/tracker.js";
import { runningSupervisors } from "../store/presence.js";
import { describeError, errorCode, WatchmateError } from "../text/errors.js";
import { AgentSteps } from "./agents.js";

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
  const listedMs = context.now();
  const { requests } = await listRequests(context, "pending").catch(unlessRefusedFolder);
  await mirrorQuestions(requests, listedMs, context);
  let inspections: Inspection[] = [];
  let warning: string | undefined;
  try {
    const found = await survey(context, { withoutMultiplexer: true });
    inspections = await inspect(filterPanes(found.panes, filter), found, context);
    const running = runningSupervisors(context);
    const covered = [...running.values()]
      .filter(({ tmuxSocket }) => tmuxSocket === context.tmuxSocket)
      .flatMap((supervisor) => filterPanes(found.panes, supervisor.filter));
    const watched = inspections.filter(({ pane }) => !covered.some(({ id }) => id === pane.id));
    const tracker = new Tracker(new Map(), [], undefined);
    await tracker.update(watched, found, context);
    const shared = { running: [...running.keys()], ownerAway: false, wokeMs: 0 };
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
