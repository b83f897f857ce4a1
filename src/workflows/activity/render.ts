import { renderFitting } from "../../core/budget.js";
import type { View } from "../../core/tool.js";
import { clip, duration, oneLine, plural } from "../../text/format.js";
import type { ActivityEvent, AgentActivity } from "./agent-activity.js";
import type { Activity } from "./index.js";

const MAX_FILES = 12;
const MAX_ROUTINE = 8;
/** How many lines each agent gets, tried in turn until all agents fit. */
const LINES_EACH = [200, 40, 20, 10, 4];

/** What needs attention, then each agent's activity. Times are UTC. */
export function renderActivity({ since, until, agents, warnings }: Activity & { until: string }, view: View): string {
  const { style, suggest, maxChars } = view;
  const waiting = agents.flatMap((each) =>
    each.needs.map(({ text, since: from }) => {
      const waitedMs = Date.parse(until) - Date.parse(from ?? "");
      return `- ${nameOf(each)} ${text}${waitedMs >= 0 ? `, for ${duration(waitedMs)}` : ""}`;
    }),
  );
  const withDays = since.slice(0, 10) !== until.slice(0, 10);
  const page = (lines: number, shown: readonly AgentActivity[], omitted: number): string =>
    [
      `Since ${since.slice(0, 16)}Z: ${plural(agents.length, "agent")}; ${waiting.length > 0 ? style.yellow(`${plural(waiting.length, "thing")} to attend to:`) : "nothing waits."}`,
      ...waiting.slice(0, 2 * lines),
      waiting.length > 2 * lines && `${waiting.length - 2 * lines} more wait: ${suggest("scan_panes")}`,
      ...shown.map((each) => `\n${renderAgent(each, lines, withDays, view)}`),
      omitted > 0 && `\n${plural(omitted, "more agent")}; give pane or a later since, or raise max_chars.`,
      ...warnings.slice(0, 5).map((warning) => `Warning: ${warning}`),
    ]
      .filter(Boolean)
      .join("\n");
  const lines = LINES_EACH.find((each) => page(each, agents, 0).length <= maxChars) ?? LINES_EACH.at(-1) ?? 0;
  return renderFitting(agents, maxChars, (shown, omitted) => page(lines, shown, omitted));
}

function nameOf({ pane, location, agent, session }: AgentActivity): string {
  if (pane) return `${pane} (${[location, agent].filter(Boolean).join(", ")})`;
  return `${clip(oneLine(agent), 60)}${session ? ` ${session.slice(0, 8)}` : ""}`;
}

function renderAgent(activity: AgentActivity, maxLines: number, withDays: boolean, { style }: View): string {
  const { state, cwd, session, events, files, pane } = activity;
  const isRoutine = ({ what, why }: ActivityEvent): boolean => what === "approved" && why === "routine";
  const routine = new Map<string, number>();
  for (const { text } of events.filter(isRoutine)) routine.set(clip(text, 60), (routine.get(clip(text, 60)) ?? 0) + 1);
  const commonest = [...routine]
    .sort((a, b) => b[1] - a[1])
    .map(([text, count]) => `${JSON.stringify(text)}${count > 1 ? ` ×${count}` : ""}`);
  const told = events.filter((event) => !isRoutine(event));
  // When there is too much to tell, the calls that failed go first, and then the oldest.
  const shown = (told.length > maxLines ? told.filter(({ what }) => what !== "failed_call") : told).slice(-maxLines);
  const list = (items: readonly string[], most: number): string =>
    `${items.slice(0, most).join(", ")}${items.length > most ? ` and ${items.length - most} more` : ""}`;
  const facts = [
    state ? `now ${state}` : pane && "closed",
    cwd && `in ${clip(oneLine(cwd), 100)}`,
    session && `session ${session}`,
  ];
  return [
    `${style.bold(nameOf(activity))}: ${facts.filter(Boolean).join(", ")}`,
    told.length > shown.length &&
      `  ${plural(told.length - shown.length, "line")} left out; give pane, or raise max_chars.`,
    ...shown.map((event) => `  ${event.time.slice(withDays ? 5 : 11, 16).replace("T", " ")} ${describe(event)}`),
    routine.size > 0 && `  Approved as routine (${events.length - told.length}): ${list(commonest, MAX_ROUTINE)}`,
    files.length > 0 &&
      `  Files changed (${files.length}): ${list(
        files.map((file) => clip(oneLine(cwd && file.startsWith(`${cwd}/`) ? file.slice(cwd.length + 1) : file), 80)),
        MAX_FILES,
      )}`,
  ]
    .filter(Boolean)
    .join("\n");
}

function describe({ what, text, by, why, ended }: ActivityEvent): string {
  const verb = {
    left: "left for the owner",
    set_aside: "set aside",
    failed_call: "failed",
    loop: "in a loop",
    task: `task from the ${by}`,
  }[what as string];
  const who = by && what !== "task" ? ` by ${by === "supervisor" || by === "owner" ? "the " : ""}${oneLine(by)}` : "";
  return `${verb ?? what}${who}: ${JSON.stringify(text)}${why ? ` (${why})` : ""}${ended ? ` → ${ended}` : ""}`;
}
