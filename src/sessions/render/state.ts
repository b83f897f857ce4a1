import { shortPath } from "../context/active-files.js";
import type { CommandRun } from "../state/commands.js";
import type { WorkState } from "../state/state.js";

const MAX_FILES_SHOWN = 12;
const MAX_DONE_SHOWN = 3;
const BOXES = { open: "[ ]", active: "[in progress]", done: "[done]" };

/** One line for each thing that is known of the work. */
export function renderState(state: WorkState, cwd: string | undefined): string[] {
  const paths = (files: readonly string[] = []): string => {
    const rest = files.length > MAX_FILES_SHOWN ? [`and ${files.length - MAX_FILES_SHOWN} more`] : [];
    return [...files.slice(0, MAX_FILES_SHOWN).map((file) => shortPath(file, cwd)), ...rest].join(", ");
  };
  const commits = state.commits?.map(({ hash, subject, pushed }) =>
    [hash, JSON.stringify(subject), pushed && "(pushed)"].filter(Boolean).join(" "),
  );
  const rows: [label: string, value: string | undefined][] = [
    ["Branch", state.branch],
    ["Commits", commits?.join(", ")],
    ["Pull request", state.pull_request],
    [commits ? "Edited since the last commit" : "Edited, with no commit in the log", paths(state.uncommitted)],
    [
      "The user last pasted a failure",
      state.pasted_failure && `${state.pasted_failure.error} (L${state.pasted_failure.line})`,
    ],
    ["Last check", state.last_check && renderRun(state.last_check)],
    ...(state.other_checks ?? []).map((run): [string, string] => ["Earlier check", renderRun(run)]),
    ...(state.failed ?? []).map((run): [string, string] => ["Tried", renderRun(run)]),
    [
      state.plan?.approved === false ? "Plan, not approved" : "Plan",
      state.plan && `${state.plan.text} (L${state.plan.line})`,
    ],
    ["Plan files", paths(state.plan_files)],
  ];
  const done = state.todos?.filter(({ status }) => status === "done").length ?? 0;
  const finished = done > MAX_DONE_SHOWN && done === state.todos?.length;
  if (finished) rows.push(["Todos", `all ${done} are marked done`]);
  const todos = (finished ? [] : (state.todos ?? [])).map(({ status, text }) => `  ${BOXES[status]} ${text}`);
  return [
    ...rows.flatMap(([label, value]) => (value ? [`- ${label}: ${value}`] : [])),
    ...(todos.length > 0 ? ["- Todos:", ...todos] : []),
  ];
}

function renderRun({ command, outcome, line, error, edited_since }: CommandRun): string {
  const verdict = outcome === "unknown" ? "has no clear outcome" : outcome;
  return `\`${command}\` ${verdict} (L${line}${edited_since ? ", before the last edit" : ""})${error ? `: ${error}` : ""}`;
}
