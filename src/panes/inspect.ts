import { setImmediate as yieldToLoop } from "node:timers/promises";
import { type ScreenReading, STATES, unrecognised } from "../agents/kit/screen-reading.js";
import type { Snapshot } from "../agents/kit/snapshot.js";
import { WatchmateError } from "../text/errors.js";
import type { PaneContext } from "./context.js";
import { filterPanes, resolvePane, type Survey, survey } from "./find.js";
import type { Capture, Pane } from "./multiplexers/multiplexer.js";
import { commandOf, type PaneProcess, programsIn } from "./processes/foreground.js";
import { driverOf, type Evaluation, evaluate, type Verdict } from "./verdict.js";

/** One look at a pane. Nothing in it is redacted yet. */
export interface Inspection extends Evaluation {
  pane: Pane;
  snapshot: Snapshot;
  scrollback: string | undefined;
  /** Those in the foreground, outermost first. */
  processes: PaneProcess[];
  agentPid: number | undefined;
}

const PANES_PER_TURN = 50;
const NO_CAPTURE: Capture = { cols: 1, rows: 1, screen: "" };

export async function inspectPane(target: string, context: PaneContext, scrollbackLines = 0): Promise<Inspection> {
  const found = await survey(context);
  const [inspection] = await inspect([resolvePane(target, found)], found, context, scrollbackLines);
  if (inspection) return inspection;
  throw new WatchmateError("not_found", `Pane ${target} has just closed.`, "List the panes again.");
}

/** Every pane whose session fits the filter, those that need attention first. */
export async function inspectPanes(filter: string | undefined, context: PaneContext): Promise<Inspection[]> {
  const found = await survey(context);
  const inspections = await inspect(filterPanes(found.panes, filter), found, context);
  return inspections.sort((a, b) => urgencyOf(a.verdict) - urgencyOf(b.verdict));
}

/** Lower for a pane that needs attention sooner. */
export function urgencyOf({ state, resolves_itself }: Verdict): number {
  return STATES.indexOf(state) + (resolves_itself ? 0.5 : 0);
}

/** Captures with one call to each multiplexer. A pane that has gone since the survey is left out. */
export async function inspect(
  panes: readonly Pane[],
  found: Survey,
  context: PaneContext,
  scrollbackLines = 0,
): Promise<Inspection[]> {
  const batches = [...new Set(panes.map((pane) => pane.multiplexer))].map((multiplexer) =>
    multiplexer.capture(
      panes.filter((pane) => pane.multiplexer === multiplexer && !pane.unreadable),
      context,
      scrollbackLines,
    ),
  );
  const captures = new Map((await Promise.all(batches)).flatMap((batch) => [...batch]));
  const inspections: Inspection[] = [];
  for (const [index, pane] of panes.entries()) {
    if (index % PANES_PER_TURN === PANES_PER_TURN - 1) await yieldToLoop(undefined, { signal: context.signal });
    const capture = pane.unreadable ? NO_CAPTURE : captures.get(pane.id);
    if (capture) inspections.push(await inspectionOf(pane, capture, found, context));
  }
  return inspections;
}

async function inspectionOf(
  pane: Pane,
  { scrollback, ...capture }: Capture,
  found: Survey,
  context: PaneContext,
): Promise<Inspection> {
  const { processes, program, agentPid } = programsIn(pane, found.processes);
  const driver = await driverOf(program);
  const snapshot: Snapshot = {
    version: 1,
    cwd: pane.cwd,
    command: commandOf(pane),
    processes: processes.map(({ argv }) => argv),
    title: pane.title,
    ...capture,
    agent_status: agentPid === undefined ? undefined : driver?.status?.(agentPid, context),
  };
  const { reading, judgement, verdict } = await evaluate(pane.id, snapshot, context, withoutParsing(pane));
  const placed = { ...verdict, location: pane.location, own: pane.id === found.own?.id || undefined };
  return { pane, snapshot, scrollback, processes, agentPid, program, driver, reading, judgement, verdict: placed };
}

function withoutParsing({ unreadable, obstacle }: Pane): ScreenReading | undefined {
  if (obstacle === "dead") return { state: "not_agent", reasoning: "The pane is dead: its program has exited." };
  return unreadable ? unrecognised(unreadable) : undefined;
}
