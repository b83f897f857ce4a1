import { useState } from "preact/hooks";
import type { ActivityEvent } from "../../workflows/activity/agent-activity.js";
import type { Receipt } from "../answers.js";
import type { PageBoard } from "../board.js";
import { call } from "./api.js";
import { Changes } from "./changes.js";
import { useTask } from "./hooks.js";
import { Form, Note, TextBox, type Tone, useFocus } from "./parts.js";
import { type AgentEntry, Review, StatePill } from "./review.js";
import { clock, shortPath } from "./words.js";

const EVENTS_AT_FIRST = 12;
const EVENTS: Partial<Record<ActivityEvent["what"], [Tone, string]>> = {
  task: ["info", "Task"],
  approved: ["good", "Approved"],
  commit: ["good", "Commit"],
  denied: ["bad", "Denied"],
  error: ["bad", "Error"],
  failed_call: ["bad", "Failed"],
  left: ["warn", "Left for you"],
  set_aside: ["warn", "Set aside"],
  loop: ["warn", "In a loop"],
  limit: ["warn", "Limit"],
};

interface AgentPageProps {
  entry: AgentEntry;
  board: PageBoard;
  isLoading: boolean;
  /** The review is out of date. */
  onChange(): void;
}

export function AgentPage({ entry, board, isLoading, onChange }: AgentPageProps) {
  const { name, agent, cwd, live, review } = entry;
  const title = useFocus<HTMLHeadingElement>(true);
  const folder = review?.changes?.root ?? cwd;
  const isBusy = board.agents.some((each) => each.state === "working" && `${each.cwd}/`.startsWith(`${folder}/`));
  const about = [agent, live ? live.pane : review?.pane && "closed", cwd && shortPath(cwd, board.home)];
  return (
    <>
      <div>
        <div class="row">
          <h2 ref={title} tabIndex={-1}>
            {name}
          </h2>
          <StatePill entry={entry} />
        </div>
        <p class="muted">{about.filter(Boolean).join(" · ")}</p>
      </div>
      {live?.state === "error" && live.note && <p class="note warn">{live.note}</p>}
      {review ? (
        <Review review={review} />
      ) : (
        <Note tone="plain">{isLoading ? "Reading what it did…" : "Nothing is known of its work in this period."}</Note>
      )}
      {live && <Message agentKey={live.key} />}
      {folder && !isLoading && (
        <Changes cwd={folder} first={review?.checkpoint?.id} isBusy={isBusy} onUndone={onChange} />
      )}
      {review && review.events.length > 0 && <Timeline events={review.events} />}
    </>
  );
}

function Message({ agentKey }: { agentKey: string }) {
  const [text, setText] = useState("");
  const { busy, result, failure, run } = useTask<Receipt>();
  const send = async () => {
    const receipt = await call("message", { key: agentKey, text });
    if (receipt.outcome !== "unconfirmed") setText("");
    return receipt;
  };
  return (
    <div class="card">
      <Form onSubmit={() => text.trim() && run(send)}>
        <TextBox label="A message for this agent" value={text} onChange={setText} />
        <div class="actions">
          <button type="submit" class="primary" disabled={busy || !text.trim()} aria-busy={busy}>
            Send message
          </button>
        </div>
      </Form>
      {failure && <Note tone="bad">{failure.message}</Note>}
      {result?.outcome === "unconfirmed" && <Note tone="warn">{`Not confirmed. ${result.note ?? ""}`}</Note>}
      {result && result.outcome !== "unconfirmed" && !text && (
        <Note tone="good">{result.outcome === "queued" ? "Queued until its next step." : "Sent."}</Note>
      )}
    </div>
  );
}

function Timeline({ events }: { events: ActivityEvent[] }) {
  const [isWhole, setWhole] = useState(false);
  const notable = events.filter(
    ({ what, why }) => what !== "failed_call" && !(what === "approved" && why === "routine"),
  );
  const shown = isWhole || events.length <= EVENTS_AT_FIRST ? events : notable.slice(-EVENTS_AT_FIRST);
  return (
    <section class="card" aria-label="Timeline">
      <h3>Timeline</h3>
      <ol class="timeline">
        {shown.map(({ time, what, text, by, why }, at) => {
          const [tone, label] = EVENTS[what] ?? ["plain", what.charAt(0).toUpperCase() + what.slice(1)];
          return (
            <li key={at}>
              <time class="muted" dateTime={time}>
                {clock(time)}
              </time>
              <div>
                <strong class={tone}>{label}</strong> <span class="muted">{[by, why].filter(Boolean).join(" · ")}</span>
                <p>{text}</p>
              </div>
            </li>
          );
        })}
      </ol>
      {shown.length < events.length && (
        <button type="button" onClick={() => setWhole(true)}>
          Show all {events.length} events
        </button>
      )}
    </section>
  );
}
