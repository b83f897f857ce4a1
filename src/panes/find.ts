import vm from "node:vm";
import type { DirectSession } from "../agents/kit/direct.js";
import { isExcludedName, plainName } from "../core/config/exclusions.js";
import { type ProcessTable, readProcessTable } from "../system/process-table.js";
import { errorCode, errorMessage, WatchmateError } from "../text/errors.js";
import type { PaneContext } from "./context.js";
import { multiplexers } from "./multiplexers/index.js";
import type { Pane } from "./multiplexers/multiplexer.js";

/** The panes and processes of one moment. */
export interface Survey {
  /** Without the excluded sessions. */
  panes: Pane[];
  excluded: Pane[];
  own: Pane | undefined;
  /** What agents tell through their own channels, whether or not they have a pane. */
  direct: DirectSession[];
  processes: ProcessTable;
  note: PaneContext["note"];
}

const FILTER_TIMEOUT_MS = 500;
const MAX_CANDIDATES = 12;

/** It fails when no multiplexer is installed and no agent is found otherwise, unless that is expected. */
export async function survey(context: PaneContext, { withoutMultiplexer = false } = {}): Promise<Survey> {
  const processes = await readProcessTable(context);
  const [results, direct] = await Promise.all([
    Promise.allSettled(multiplexers.map((multiplexer) => multiplexer.list(context, processes))),
    context.sessions.directSessions(context),
  ]);
  const failures = results.flatMap((result) => (result.status === "rejected" ? [result.reason] : []));
  const isBlind = failures.length === results.length && direct.length === 0 && !withoutMultiplexer;
  const failure = isBlind ? failures[0] : failures.find((error) => errorCode(error) !== "not_installed");
  if (failure) throw failure;
  const all = results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
  if (direct.length > 0)
    all.push(...(await (await import("./direct/panes.js")).panesWithoutScreen(direct, all, processes, context)));
  const isExcluded = ({ sessions }: Pane): boolean => sessions.some((session) => isExcludedName(session, context));
  return {
    panes: all.filter((pane) => !isExcluded(pane)),
    excluded: all.filter(isExcluded),
    own: await context.sessions.ownPaneAmong(all, processes, context),
    direct,
    processes,
    note: context.note,
  };
}

/** An id, or a whole name that fits one pane. tmux's own matching, by prefix, could land in another session. */
export function resolvePane(target: string, { panes, excluded, note }: Survey): Pane {
  const ways = [
    ({ id }: Pane) => id === target,
    ({ aliases }: Pane) => aliases.includes(target),
    ({ id }: Pane) => /^@.{8}/.test(target) && id.startsWith(target),
    // With a colon, the target names a window.
    ({ sessions, direct }: Pane) =>
      !direct && !target.includes(":") && sessions.map(plainName).includes(plainName(target)),
  ];
  const matches = ways.map((fits) => [...panes, ...excluded].filter(fits)).find(({ length }) => length > 0) ?? [];
  const [pane] = matches;
  const lookalike = panes.find(({ id }) => id === `%${target}`);
  if (lookalike && !(lookalike === pane && matches.length === 1))
    note(`Note: "${target}" is taken as a session's name. For the pane ${names([lookalike])}, give "${lookalike.id}".`);
  if (matches.some((match) => excluded.includes(match))) {
    throw new WatchmateError(
      "excluded",
      `Pane ${target} is in a session that the owner has excluded.`,
      "Leave it alone.",
    );
  }
  if (pane && matches.length === 1) return pane;
  if (pane)
    throw new WatchmateError(
      "ambiguous",
      `"${target}" fits ${matches.length} panes: ${names(matches)}.`,
      "Give one pane's id.",
    );
  const next =
    panes.length > 0
      ? `Give an id or a whole name. Panes: ${names(panes)}.`
      : "No pane was found at all; if tmux runs on another socket, set WATCHMATE_TMUX_SOCKET.";
  throw new WatchmateError("not_found", `There is no pane "${target}".`, next);
}

function names(panes: readonly Pane[]): string {
  const shown = panes.slice(0, MAX_CANDIDATES).map(({ id, location }) => `${id} (${location})`);
  return shown.join(", ") + (panes.length > shown.length ? ` and ${panes.length - shown.length} more` : "");
}

/** The panes with a session whose name fits a regular expression. */
export function filterPanes<Named extends Pick<Pane, "sessions">>(
  panes: readonly Named[],
  filter: string | undefined,
): Named[] {
  if (!filter) return [...panes];
  try {
    const pattern = new RegExp(filter);
    const run = (): Named[] => panes.filter(({ sessions }) => sessions.some((session) => pattern.test(session)));
    // Only a script's timeout can stop an expression that backtracks without end.
    return vm.runInNewContext("run()", { run }, { timeout: FILTER_TIMEOUT_MS });
  } catch (error) {
    const cause = error instanceof SyntaxError ? errorMessage(error) : "It takes too long to match";
    throw new WatchmateError(
      "usage",
      `The filter cannot be used. ${cause}.`,
      "Give a simple regular expression, such as ^api.",
    );
  }
}
