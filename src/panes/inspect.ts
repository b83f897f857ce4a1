import { setTimeout as sleep, setImmediate as yieldToLoop } from "node:timers/promises";
import type { DirectSession } from "../agents/kit/direct.js";
import { type ScreenReading, STATES, unrecognised } from "../agents/kit/screen-reading.js";
import type { Snapshot } from "../agents/kit/snapshot.js";
import { WatchmateError } from "../text/errors.js";
import { printable } from "../text/format.js";
import type { PaneContext } from "./context.js";
import { filterPanes, resolvePane, type Survey, survey } from "./find.js";
import type { Inspection } from "./inspection.js";
import { dependsOnMotion, isChanging, SECOND_LOOK_MS } from "./motion.js";
import type { Capture, Pane } from "./multiplexers/multiplexer.js";
import { commandOf, type Foreground, programsIn, runsIn, workFolder } from "./processes/foreground.js";
import { driversFor } from "./reading/index.js";
import { placeInTime } from "./timeline.js";
import { evaluate, type Verdict } from "./verdict.js";

export type { Inspection };

const PANES_PER_TURN = 50;
const NO_CAPTURE: Capture = { cols: 1, rows: 1, screen: "" };
/** How far up the history the top of a tall dialog is looked for. */
const DIALOG_HISTORY_LINES = 900;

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

/** Captures with one call to each multiplexer, and looks again only where that settles a doubt. A pane that has gone is left out. */
export async function inspect(
  panes: readonly Pane[],
  found: Survey,
  context: PaneContext,
  scrollbackLines = 0,
): Promise<Inspection[]> {
  const looks = new Map((await look(panes, found, context, scrollbackLines)).map((seen) => [seen.pane.id, seen]));
  const lookAgain = async (wanted: (seen: Inspection) => boolean, lines: number, waitMs = 0): Promise<Inspection[]> => {
    const again = [...looks.values()].filter(wanted).map(({ pane }) => pane);
    if (again.length > 0 && waitMs > 0) await sleep(waitMs, undefined, { signal: context.signal });
    return look(again, found, context, lines);
  };

  const undecided = (seen: Inspection): boolean => dependsOnMotion(seen) && isChanging(seen, context) === undefined;
  for (const seen of await lookAgain(undecided, scrollbackLines, SECOND_LOOK_MS)) looks.set(seen.pane.id, seen);
  for (const seen of [...looks.values()].filter(dependsOnMotion))
    looks.set(seen.pane.id, await withMore(seen, { changing: isChanging(seen, context) }, context));

  // An agent that draws inline pushes the top of a tall dialog into the history.
  const cut = ({ reading, snapshot }: Inspection): boolean =>
    reading.dialog?.truncated === true && snapshot.alternate_screen === false;
  for (const seen of await lookAgain(cut, DIALOG_HISTORY_LINES)) {
    const whole = await withMore(seen, { above: seen.scrollback }, context);
    if (whole.reading.dialog?.truncated === false)
      looks.set(seen.pane.id, { ...whole, scrollback: looks.get(seen.pane.id)?.scrollback });
  }
  const inspections = [...looks.values()];
  await placeInTime(inspections, context);
  return inspections;
}

async function look(panes: readonly Pane[], found: Survey, context: PaneContext, lines: number): Promise<Inspection[]> {
  if (panes.length === 0) return [];
  const takenMs = context.now();
  const batches = [...new Set(panes.map((pane) => pane.multiplexer))].map((multiplexer) =>
    multiplexer.capture(
      panes.filter((pane) => pane.multiplexer === multiplexer && !pane.unreadable),
      context,
      lines,
    ),
  );
  const capturing = Promise.all(batches);
  // The processes are read while the multiplexers work.
  const [foregrounds] = await Promise.all([
    yieldToLoop().then(() => new Map(panes.map((pane) => [pane, programsIn(pane, found.processes, context)]))),
    capturing,
  ]);
  const captures = new Map((await capturing).flatMap((batch) => [...batch]));
  const inspections: Inspection[] = [];
  for (let from = 0; from < panes.length; from += PANES_PER_TURN) {
    if (from > 0) await yieldToLoop(undefined, { signal: context.signal });
    const turn = panes.slice(from, from + PANES_PER_TURN).flatMap((pane) => {
      const capture = pane.unreadable ? NO_CAPTURE : captures.get(pane.id);
      const foreground = foregrounds.get(pane);
      return capture && foreground
        ? [inspectionOf(pane, { ...capture, taken_ms: takenMs }, foreground, found, context)]
        : [];
    });
    inspections.push(...(await Promise.all(turn)));
  }
  return inspections;
}

async function inspectionOf(
  listed: Pane,
  { scrollback, ...capture }: Capture & Pick<Snapshot, "taken_ms">,
  foreground: Foreground,
  found: Survey,
  context: PaneContext,
): Promise<Inspection> {
  const { processes, program, agentPid } = foreground;
  const cwd = workFolder(listed.cwd, foreground);
  const pane = cwd === listed.cwd ? listed : { ...listed, cwd };
  const driver = program.role === "agent" ? (await driversFor(program)).get(program.name) : undefined;
  const { other_agents } = context.config;
  const running = {
    agent: program.name,
    pid: agentPid,
    session: pane.direct?.session,
    cwd: pane.cwd,
    title: pane.title,
    waits: driver?.titleSays?.(pane.title) === "blocked",
    screen: printable(capture.screen),
  };
  const snapshot: Snapshot = {
    version: 1,
    cwd: pane.cwd,
    command: commandOf(pane),
    processes: processes.map(({ argv }) => argv),
    title: pane.title,
    ...capture,
    other_agents: other_agents.length > 0 ? other_agents : undefined,
    agent_status: agentPid === undefined ? undefined : driver?.status?.(agentPid, context),
    log: program.role === "agent" ? await context.sessions.turnIn(running, context) : undefined,
  };
  const session = pane.direct ?? (program.role === "agent" ? sessionOf(snapshot, agentPid, found) : undefined);
  const evaluation = await evaluate(pane.id, snapshot, context, withoutParsing(pane), session);
  const verdict = { ...evaluation.verdict, location: pane.location, own: pane.id === found.own?.id || undefined };
  return { ...evaluation, pane, snapshot, scrollback, processes, agentPid, verdict };
}

function sessionOf(
  { log }: Snapshot,
  agentPid: number | undefined,
  { direct, processes }: Survey,
): DirectSession | undefined {
  return direct.find((each) => (each.pid ? runsIn(each.pid, agentPid, processes) : each.session === log?.session));
}

/** The same look, judged again with more in its snapshot. */
async function withMore(seen: Inspection, more: Partial<Snapshot>, context: PaneContext): Promise<Inspection> {
  const snapshot = { ...seen.snapshot, ...more };
  const evaluation = await evaluate(seen.pane.id, snapshot, context, withoutParsing(seen.pane), seen.direct?.session);
  const { location, own } = seen.verdict;
  return { ...seen, ...evaluation, snapshot, verdict: { ...evaluation.verdict, location, own } };
}

function withoutParsing({ unreadable, obstacle, direct }: Pane): ScreenReading | undefined {
  if (direct) return unrecognised("It has no screen.");
  if (obstacle === "dead") return { state: "not_agent", reasoning: "The pane is dead: its program has exited." };
  if (obstacle === "mirror") return { state: "not_agent", reasoning: "It shows a tmux session that is watched too." };
  return unreadable ? unrecognised(unreadable) : undefined;
}
