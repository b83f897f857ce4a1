import { renderFitting } from "../../core/budget.js";
import type { View } from "../../core/tool.js";
import { describeUsage } from "../../sessions/index.js";
import { clip, cutMiddle, duration, localTime, oneLine, plural } from "../../text/format.js";
import type { ActivityEvent, AgentActivity, TurnStanding } from "./agent-activity.js";
import type { Activity } from "./index.js";

/** How much each agent gets, tried in turn until all agents fit. */
const SIZES = [
  { events: 200, listed: 5, replyChars: 400 },
  { events: 40, listed: 5, replyChars: 400 },
  { events: 15, listed: 3, replyChars: 240 },
  { events: 4, listed: 2, replyChars: 120 },
] as const;
type ReviewSize = (typeof SIZES)[number];

const STANDINGS: Record<TurnStanding, string> = {
  working: "in the middle of a turn",
  finished: "finished",
  unfinished: "stopped with open todos",
  asked: "ended with a question",
  denied: "stopped at a denial",
  interrupted: "interrupted",
  failed: "stopped with an error",
  background: "waits for work in the background",
};

/** What waits for the owner, then how each agent stands. Times are local. */
export function renderActivity(activity: Activity & { until: string; with_events: boolean }, view: View): string {
  const { since, until, agents, warnings, with_events: withEvents } = activity;
  const { style, suggest, maxChars } = view;
  const waiting = agents.flatMap((each) =>
    each.needs.map(({ id, text, since: from, commands }) => {
      const waitedMs = Date.parse(until) - Date.parse(from ?? "");
      return `- [${id}] ${nameOf(each)} ${text}${waitedMs >= 0 ? `, for ${duration(waitedMs)}` : ""}\n    ${style.dim(commands.join("  |  "))}`;
    }),
  );
  const page = (size: ReviewSize, shown: readonly AgentActivity[], omitted: number): string =>
    [
      `Since ${localTime(Date.parse(since))}: ${plural(agents.length, "agent")}; ${waiting.length > 0 ? style.yellow(`${plural(waiting.length, "thing")} to attend to:`) : "nothing waits."}`,
      ...waiting.slice(0, 2 * size.events),
      waiting.length > 2 * size.events && `${waiting.length - 2 * size.events} more wait: watchmate inbox`,
      ...shown.flatMap((each) => [
        `\n${renderReview(each, size, view)}`,
        ...(withEvents ? eventLines(each.events, size) : []),
      ]),
      omitted > 0 && `\n${plural(omitted, "more agent")}; give pane or a later since, or raise max_chars.`,
      ...warnings.slice(0, 5).map((warning) => `Warning: ${warning}`),
      !withEvents && agents.length > 0 && `\nEach event: ${suggest("list_activity", { since, events: true })}`,
    ]
      .filter(Boolean)
      .join("\n");
  const size = SIZES.find((each) => page(each, agents, 0).length <= maxChars) ?? SIZES[3];
  return renderFitting(agents, maxChars, (shown, omitted) => page(size, shown, omitted));
}

function nameOf({ pane, location, agent, session }: AgentActivity): string {
  const name = pane ?? (session && `@${session}`);
  return name ? `${name} (${[location, agent].filter(Boolean).join(", ")})` : clip(oneLine(agent), 60);
}

function renderReview(activity: AgentActivity, size: ReviewSize, { style }: View): string {
  const { state, standing, cwd, events, pane, reply, todos, last_check: check, usage, commands } = activity;
  const quoted = (text: string): string => JSON.stringify(clip(oneLine(text), 80));
  const counted = (label: string, what: ActivityEvent["what"]): [string, string] => {
    const texts = events.filter((event) => event.what === what).map(({ text }) => quoted(text));
    return [`${label} (${texts.length})`, listed(commonestFirst(texts), size)];
  };
  const open = todos.filter(({ status }) => status !== "done").map(({ text }) => quoted(text));
  const setAside = activity.needs.filter(({ kind }) => kind === "set_aside");
  const task = events.findLast(({ what, by }) => what === "task" && by !== "supervisor") ?? events.find(isTask);
  const rows: [label: string, value: string | undefined][] = [
    ["Task", task && `${JSON.stringify(task.text)} (${timeOf(task)})`],
    ["Last reply", reply && JSON.stringify(cutMiddle(oneLine(reply), size.replyChars))],
    ["Error", standing === "failed" ? events.findLast(({ what }) => what === "error" || what === "limit")?.text : ""],
    [`Open todos (${open.length} of ${todos.length})`, listed(open, size)],
    [
      "Last check",
      check &&
        `${quoted(check.command)} ${check.outcome === "unknown" ? "has no clear outcome" : check.outcome}, ${check.edited_since ? "but files were edited after it" : "with no edit after it"}`,
    ],
    ...changeRows(activity, size),
    counted("Commits", "commit"),
    counted("Approved", "approved"),
    counted("Denied", "denied"),
    [
      `Set aside (${setAside.length})`,
      listed(
        setAside.map(({ id, subject }) => `${quoted(subject)} [${id}]`),
        size,
      ),
    ],
    ["Tokens", usage && describeUsage(usage)],
    ["Diff", commands.diff],
    ["Undo", commands.undo],
    ["Merge", commands.merge],
  ];
  const facts = [
    standing && STANDINGS[standing],
    state ? `now ${state}` : pane && "closed",
    cwd && `in ${clip(oneLine(cwd), 100)}`,
    pane && activity.session && `session ${activity.session}`,
  ];
  return [
    `${style.bold(nameOf(activity))}: ${facts.filter(Boolean).join(", ")}`,
    ...rows.flatMap(([label, value]) => (value ? [`  ${label}: ${value}`] : [])),
  ].join("\n");
}

function isTask({ what }: ActivityEvent): boolean {
  return what === "task" || what === "started";
}

function changeRows({ changes, files, cwd }: AgentActivity, size: ReviewSize): [string, string][] {
  const shown = (file: string): string =>
    clip(oneLine(cwd && file.startsWith(`${cwd}/`) ? file.slice(cwd.length + 1) : file), 80);
  if (!changes) return [[`Edited, by its log (${files.length})`, listed(files.map(shown), size)]];
  const { branch, base, added, removed, file_count: count, uncounted, uncommitted, shared } = changes;
  const since = `since ${base.kind} ${base.id}${branch ? `, on ${clip(oneLine(branch), 80)}` : ""}`;
  if (count === 0) return [["Changes", `none ${since}`]];
  const notes = [
    uncounted && `${plural(uncounted, "file")} without a count of lines`,
    uncommitted && `${plural(uncommitted, "file")} not committed`,
    shared && "another agent worked in this folder too",
  ].filter(Boolean);
  const names = changes.files.map(({ path, untracked }) => `${shown(path)}${untracked ? " (untracked)" : ""}`);
  return [
    ["Changes", [`+${added} -${removed} in ${plural(count, "file")} ${since}`, ...notes].join("; ")],
    ["Files", listed(names, size, count)],
  ];
}

function listed(items: readonly string[], { listed: most }: ReviewSize, total = items.length): string {
  return `${items.slice(0, most).join(", ")}${total > most ? ` and ${total - most} more` : ""}`;
}

function commonestFirst(texts: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([text, count]) => (count > 1 ? `${text} ×${count}` : text));
}

/** Routine approvals are counted in the review. When there is too much, failed calls go first, and then the oldest. */
function eventLines(events: readonly ActivityEvent[], { events: most }: ReviewSize): string[] {
  const told = events.filter(({ what, why }) => what !== "approved" || why !== "routine");
  const shown = (told.length > most ? told.filter(({ what }) => what !== "failed_call") : told).slice(-most);
  const omitted = told.length - shown.length;
  return [
    ...(omitted > 0 ? [`    ${plural(omitted, "event")} left out; give pane, or raise max_chars.`] : []),
    ...shown.map((event) => `    ${timeOf(event)} ${describe(event)}`),
  ];
}

function timeOf({ time }: ActivityEvent): string {
  return time && localTime(Date.parse(time));
}

function describe({ what, text, by, why, ended }: ActivityEvent): string {
  const verbs: Partial<Record<ActivityEvent["what"], string>> = {
    left: "left for the owner",
    set_aside: "set aside",
    failed_call: "failed",
    loop: "in a loop",
    task: `task from the ${by}`,
  };
  const who = by && what !== "task" ? ` by ${by === "supervisor" || by === "owner" ? "the " : ""}${oneLine(by)}` : "";
  // That a turn came to its end does not say that the task is done.
  const end = ended && ` → ${ended === "finished" ? "replied" : ended}`;
  return `${verbs[what] ?? what}${who}: ${JSON.stringify(text)}${why ? ` (${why})` : ""}${end ?? ""}`;
}
