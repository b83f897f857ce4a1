import { withCurrentConfig } from "../../core/context.js";
import { watchAdvisor } from "../advice/watcher.js";
import type { PaneContext } from "../context.js";
import { filterPanes, resolvePane, type Survey, survey } from "../find.js";
import { type Inspection, inspect } from "../inspect.js";
import type { Pane } from "../multiplexers/multiplexer.js";
import { programsIn } from "../processes/foreground.js";
import { needsLook, pause, type Waking } from "./pace.js";
import { type KnownPanes, type PaneEvent, type PaneEventName, Tracker, wasAgent } from "./tracker.js";

export interface WatchOptions extends Waking {
  /** By default, every agent's pane but the caller's, including those that open later. */
  panes?: readonly string[] | undefined;
  filter?: string | undefined;
  until: readonly PaneEventName[];
  /** Let a model judge the screens that no parser knows. */
  llm?: boolean | undefined;
  /** Go on where no multiplexer is installed, since an agent without a pane may start later. */
  withoutMultiplexer?: boolean;
  /** What the caller has been told. It is brought up to date as events are reported. */
  known: KnownPanes;
}

export interface PaneRound {
  events: PaneEvent[];
  /** The latest look at each pane that is watched. */
  watched: Inspection[];
  found: Survey;
  /** The ids of the panes that have been sent a task, and have not yet shown work. */
  starting: ReadonlySet<string>;
  /** Some pane has changed and has not yet held still for long enough. */
  settling: boolean;
  /** With the config as it stood for this look. */
  context: PaneContext;
}

/** Looks at the panes again and again, yielding after each look, until the caller stops or the call is cancelled. */
export async function* watch(options: WatchOptions, initial: PaneContext): AsyncGenerator<PaneRound, never> {
  const { known } = options;
  let context = initial;
  let surveyedMs = context.now();
  let found = await survey(context, options);
  const named = options.panes?.map((target) => (known.has(target) ? target : resolvePane(target, found).id));
  const tracker = new Tracker(known, options.until, named);
  const advise = watchAdvisor(options.llm);
  let looks = new Map<string, Inspection>();
  for (;;) {
    const selected = select(found, named, options, context);
    const due = selected.filter((pane) => needsLook(pane, looks.get(pane.id), context.now()));
    const kept = selected.flatMap((pane) => (due.includes(pane) ? [] : (looks.get(pane.id) ?? [])));
    looks = new Map([...kept, ...(await inspect(due, found, context))].map((seen) => [seen.pane.id, seen]));
    // A relay such as ssh is looked at in case it shows an agent, and is otherwise of no interest.
    const relevant = selected
      .flatMap(({ id }) => looks.get(id) ?? [])
      .filter(({ pane, program }) => named || program.role === "agent" || wasAgent(known, pane.id));
    const advised = await Promise.all(relevant.map((seen) => advise(seen, context)));
    const { events, settling } = await tracker.update(
      advised.filter((seen) => seen !== undefined),
      found,
      context,
    );
    const watched = relevant.map((seen, at) => advised[at] ?? seen);
    yield { events, watched, found, starting: tracker.starting, settling, context };

    const hurried = settling || advised.includes(undefined);
    await pause({ found, surveyedMs, watched, hurried }, options, context);
    context = await withCurrentConfig(context);
    surveyedMs = context.now();
    found = await survey(context, options);
  }
}

function select(
  found: Survey,
  named: readonly string[] | undefined,
  { filter, known }: WatchOptions,
  context: PaneContext,
): Pane[] {
  const panes = filterPanes(found.panes, filter);
  if (named) return panes.filter(({ id }) => named.includes(id));
  return panes.filter((pane) => {
    if (pane === found.own) return false;
    if (wasAgent(known, pane.id)) return true;
    const { program } = programsIn(pane, found.processes, context);
    return program.role === "agent" || program.relays;
  });
}
