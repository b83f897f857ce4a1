import { useEffect, useRef, useState } from "preact/hooks";
import type { PageBoard } from "../board.js";
import { AgentPage } from "./agent.js";
import { call, type ResultOf } from "./api.js";
import { useTask } from "./hooks.js";
import { Empty, Note, WithCode } from "./parts.js";
import { type AgentEntry, Facts, StatePill } from "./review.js";
import { count, nameOf } from "./words.js";

const PERIODS = new Map([
  [12, "Last 12 hours"],
  [24, "Last 24 hours"],
  [72, "Last 3 days"],
  [168, "Last 7 days"],
]);
const FILTER_FROM = 9;
const MIN_PAUSE_MS = 5000;
const REFRESH_MS = 60_000;

export function Agents({ board, isShown, id }: { board: PageBoard; isShown: boolean; id: string | undefined }) {
  const [hours, setHours] = useState(12);
  const [filter, setFilter] = useState("");
  const { activity, failure, refresh } = useActivity(board, hours, isShown);
  const entries = entriesOf(board, activity);
  if (id) {
    const entry = entries.find((each) => each.id === id || each.live?.key === id);
    return (
      <>
        <a class="back" href="#agents">
          ‹ All agents
        </a>
        {entry ? (
          <AgentPage key={id} entry={entry} board={board} isLoading={!activity && !failure} onChange={refresh} />
        ) : (
          <Empty title="This agent is not running">If it did anything lately, it is in the list of all agents.</Empty>
        )}
        {failure && <Note tone="bad">{failure.message}</Note>}
      </>
    );
  }
  const fits = ({ name, agent, cwd }: AgentEntry) =>
    `${name} ${agent} ${cwd}`.toLowerCase().includes(filter.toLowerCase());
  return (
    <>
      <div class="heading">
        <h2>{entries.length > 0 ? count(entries.length, "agent") : "Agents"}</h2>
        <select
          aria-label="Period"
          value={hours}
          onChange={({ currentTarget }) => setHours(Number(currentTarget.value))}
        >
          {[...PERIODS].map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      </div>
      {(entries.length >= FILTER_FROM || filter) && (
        <input
          type="search"
          aria-label="Find an agent"
          placeholder="Find an agent"
          value={filter}
          onInput={({ currentTarget }) => setFilter(currentTarget.value)}
        />
      )}
      <ul class="agents">
        {entries.filter(fits).map((entry) => (
          <li key={entry.live?.key ?? entry.id}>
            <AgentRow entry={entry} />
          </li>
        ))}
      </ul>
      {entries.length === 0 && activity && (
        <Empty title="No agent is running">Start one in tmux or zellij, or with `watchmate start`.</Empty>
      )}
      {!activity && !failure && isShown && <Note tone="plain">Reading what they did…</Note>}
      {failure && <Note tone="bad">{failure.message}</Note>}
      {activity?.warnings.map((warning) => (
        <Note key={warning} tone="plain">
          {warning}
        </Note>
      ))}
    </>
  );
}

function AgentRow({ entry }: { entry: AgentEntry }) {
  const { id, name, agent, live, review } = entry;
  const line = live?.note ?? review?.reply;
  return (
    <a href={`#agent/${id}`}>
      <span class="row">
        <span>
          <strong>{name}</strong> <span class="muted">{agent}</span>
        </span>
        <StatePill entry={entry} />
      </span>
      {line && <span class="excerpt">{live?.note ?? <WithCode text={line} />}</span>}
      {review && <Facts review={review} />}
    </a>
  );
}

/** The running agents, each with its review, and then those that worked in the period and are out of sight. */
function entriesOf({ agents }: PageBoard, activity: ResultOf<"activity"> | undefined): AgentEntry[] {
  const reviews = new Set(activity?.agents.filter(({ pane, session }) => pane ?? session));
  const running = agents.map((live) => {
    const review = [...reviews].find(({ session, pane, state }) =>
      live.session ? session === live.session : state !== undefined && pane === live.pane,
    );
    if (review) reviews.delete(review);
    return { id: live.key, name: nameOf(live) ?? live.pane, agent: live.agent, cwd: live.cwd, live, review };
  });
  const others = [...reviews].map((review) => {
    const { session, pane = "", agent, cwd, events } = review;
    const id = (session ?? `${pane}-${events[0]?.time}`).replace(/[^\w-]/g, "");
    return { id, name: nameOf(review) ?? pane, agent, cwd, review };
  });
  return [...running, ...others];
}

/** Reads the review again when an agent's state changes. It reads logs and runs git, so a slow one is asked for less often. */
function useActivity(board: PageBoard, hours: number, isShown: boolean) {
  const { busy, result, failure, run } = useTask<ResultOf<"activity">>();
  const [changes, setChanges] = useState(0);
  const asked = `${hours} ${changes}`;
  const states = board.agents.map(({ key, state, since }) => key + state + since).join();
  const last = useRef({ asked: "", states: "", endedMs: 0, tookMs: 0 });
  useEffect(() => {
    if (!isShown || busy) return;
    const { endedMs, tookMs, ...before } = last.current;
    const pauseMs = Math.max(before.states === states ? REFRESH_MS : MIN_PAUSE_MS, 10 * tookMs);
    const load = async () => {
      const startedMs = Date.now();
      return call("activity", { hours }).finally(() => {
        last.current = { asked, states, endedMs: Date.now(), tookMs: Date.now() - startedMs };
      });
    };
    const timer = setTimeout(() => run(load), before.asked === asked ? endedMs + pauseMs - Date.now() : 0);
    return () => clearTimeout(timer);
  });
  return { activity: result, failure, refresh: () => setChanges(changes + 1) };
}
