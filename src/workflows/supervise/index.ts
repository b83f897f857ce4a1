// The unattended loop: it answers what is routine, resumes an agent after a limit, and reports all else.

import { paneContext } from "../../channels/context.js";
import type { Context } from "../../core/context.js";
import type { Cursor } from "../events/cursor.js";
import { events, type Round } from "../events/index.js";
import { Chores } from "./chores.js";
import { needOf } from "./needs.js";
import { tellOwner } from "./notices.js";
import type { Deed, Need } from "./report.js";

const WANTED = ["blocked", "idle", "error", "question", "stalled", "exited"] as const;

export interface SuperviseOptions {
  filter?: string | undefined;
  /** Tell what would be done, and send nothing. */
  dryRun: boolean;
  /** Called as soon as a thing is done, also after the last look. */
  onDeed: (deed: Deed) => void;
  /** A time, by `performance.now()`, at which a look is wanted even if nothing has happened. */
  wakeAtMs?: number | undefined;
}

export interface Shift extends Pick<Round, "watched"> {
  needs: Need[];
  /** Keys are on their way, or a pane has changed and not yet held still. */
  busy: boolean;
}

/** Yields after each look, until the caller stops. Keys that are on their way then are still seen through. */
export async function* supervise(options: SuperviseOptions, cursor: Cursor, context: Context): AsyncGenerator<Shift> {
  const chores = new Chores(cursor.handled, options.dryRun, options.onDeed);
  const scope = { filter: options.filter, until: WANTED, wakeAtMs: options.wakeAtMs, hurried: () => chores.busy };
  try {
    for await (const round of events(scope, cursor, context)) {
      // The round's own signal ends with the stream, and would cut off a key that is on its way.
      const left = await chores.attendTo(round.watched, paneContext({ ...context, config: round.context.config }));
      const raised = await Promise.all(round.events.map((event) => needOf(event, round)));
      const needs = [...left, ...raised.filter((need) => need !== undefined)];
      if (!options.dryRun) for (const failure of await tellOwner(needs, round.context)) options.onDeed(failure);
      yield { watched: round.watched, needs, busy: round.settling || chores.busy };
    }
  } finally {
    await chores.finished();
  }
}
