// How an agent stands: in brief for the list, and in full for its page.
import type { ComponentChildren } from "preact";
import type { AgentActivity } from "../../workflows/activity/agent-activity.js";
import type { BoardAgent } from "../board.js";
import { Pill, type Tone, WithCode } from "./parts.js";
import { clock, compact, count } from "./words.js";

export interface AgentEntry {
  id: string;
  name: string;
  agent: string;
  cwd: string | undefined;
  live?: BoardAgent | undefined;
  review: AgentActivity | undefined;
}

const STATES: Record<string, [Tone, string]> = {
  blocked: ["warn", "Waiting"],
  error: ["bad", "Error"],
  working: ["info", "Working"],
  idle: ["plain", "Idle"],
};
const ENDINGS: Record<string, [Tone, string]> = {
  finished: ["good", "Finished"],
  unfinished: ["warn", "Open todos"],
  asked: ["warn", "Asked you"],
  denied: ["warn", "Stopped at a denial"],
  interrupted: ["plain", "Interrupted"],
  failed: ["bad", "Error"],
};

export function StatePill({ entry: { live, review } }: { entry: AgentEntry }) {
  // The review is older than the state, so it says how a turn ended only if it saw the same state.
  const isAtRest = !live || (live.state === "idle" && review?.state === "idle");
  const [tone, label] = (isAtRest && ENDINGS[review?.standing ?? ""]) ||
    (live?.kind === "rate_limit" && (["warn", "At a limit"] as const)) ||
    STATES[live?.state ?? ""] || ["plain", live || !review?.pane ? "Unknown" : "Closed"];
  return <Pill tone={tone}>{label}</Pill>;
}

export function Facts({ review: { changes, last_check, todos, needs } }: { review: AgentActivity }) {
  const open = todos.filter(({ status }) => status !== "done").length;
  const setAside = needs.filter(({ kind }) => kind === "set_aside").length;
  return (
    <span class="facts">
      {changes && changes.file_count > 0 && <Lines {...changes} />}
      {last_check && <CheckOutcome lead="Check" check={last_check} />}
      {open > 0 && <span>{count(open, "open todo")}</span>}
      {setAside > 0 && <span>{setAside} set aside</span>}
    </span>
  );
}

export function Lines({ added, removed }: { added?: number | undefined; removed?: number | undefined }) {
  if (added === undefined) return null;
  return (
    <span class="lines">
      <span class="good">+{added}</span> <span class="bad">−{removed}</span>
    </span>
  );
}

function CheckOutcome({ lead, check }: { lead?: string; check: NonNullable<AgentActivity["last_check"]> }) {
  const { outcome, edited_since } = check;
  const tone = outcome === "failed" ? "bad" : outcome === "unknown" || edited_since ? "warn" : "good";
  return (
    <span class={tone}>
      {lead} {outcome === "unknown" ? "unclear" : outcome}
      {edited_since && ", edited since"}
    </span>
  );
}

export function Review({ review }: { review: AgentActivity }) {
  const { reply, todos, last_check, changes, needs, usage, commands, events } = review;
  const open = todos.filter(({ status }) => status !== "done");
  const task = events.findLast(({ what, by }) => what === "task" && by !== "supervisor");
  const rows: [string, ComponentChildren][] = [
    ["Task", task?.text],
    ["Last reply", reply && <WithCode text={reply} />],
    [
      "Waits for you",
      needs.length > 0 &&
        needs.map(({ id, kind, subject, text }) => (
          <a key={id} class="need" href={`#item/${id}`}>
            {kind === "set_aside" ? `Set aside: ${subject}` : `It ${text}`}
          </a>
        )),
    ],
    [
      `Open todos, ${open.length} of ${todos.length}`,
      open.length > 0 && (
        <ul class="todos">
          {open.map(({ text }) => (
            <li key={text}>{text}</li>
          ))}
        </ul>
      ),
    ],
    [
      "Last check",
      last_check && (
        <>
          <code>{last_check.command}</code> <CheckOutcome check={last_check} />
        </>
      ),
    ],
    [
      "Changes",
      changes && (
        <>
          <Lines {...changes} /> in {count(changes.file_count, "file")}
          {changes.branch && ` on ${changes.branch}`}
          {changes.uncommitted && `, ${changes.uncommitted} not committed`}
          {changes.shared && ". Another agent worked in this folder too."}
        </>
      ),
    ],
    ["To see them", changes?.base.kind === "commit" && commands.diff && <code>{commands.diff}</code>],
    ["To merge", commands.merge && <code>{commands.merge}</code>],
    ["Tokens", usage && usageOf(usage)],
  ];
  const shown = rows.filter(([, value]) => value);
  if (shown.length === 0) return null;
  return (
    <dl class="card">
      {shown.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd class="prose">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function usageOf(usage: NonNullable<AgentActivity["usage"]>): string {
  const { input_tokens, cached_input_tokens, output_tokens, cost_usd } = usage;
  const tokens = `${compact(input_tokens)} in, ${compact(cached_input_tokens)} cached, ${compact(output_tokens)} out`;
  const limits = (usage.limits ?? []).map(({ used_percent }) => `${Math.round(used_percent)}% of a limit used`);
  return [tokens, cost_usd && `$${cost_usd.toFixed(2)}`, ...limits, usage.since && `since ${clock(usage.since)}`]
    .filter(Boolean)
    .join("; ");
}
