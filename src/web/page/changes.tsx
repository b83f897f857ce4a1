import { useEffect, useState } from "preact/hooks";
import type { UndoPlan } from "../../checkpoints/undo.js";
import { call, type ResultOf } from "./api.js";
import { useTask } from "./hooks.js";
import { Confirm, Diff, Note } from "./parts.js";
import { Lines } from "./review.js";
import { clock, count } from "./words.js";

/** With more files than this, each one's diff opens on a tap. */
const OPEN_FILES = 3;

interface ChangesProps {
  cwd: string;
  /** The agent's first checkpoint of the period. */
  first: string | undefined;
  /** An agent is working in this folder. */
  isBusy: boolean;
  onUndone(): void;
}

export function Changes({ cwd, first, isBusy, onUndone }: ChangesProps) {
  const list = useTask<ResultOf<"checkpoints">>();
  const undoing = useTask<ResultOf<"undo">>();
  const [picked, setPicked] = useState<string>();
  const [tries, setTries] = useState(0);
  useEffect(() => void list.run(() => call("checkpoints", { cwd })), [cwd, tries, first]);
  const checkpoints = list.result ?? [];
  const { id } = checkpoints.find((each) => each.id === (picked ?? first)) ?? checkpoints[0] ?? {};
  const undo = async (id: string, plan_id: string) => {
    setPicked(id);
    await undoing.run(() => call("undo", { id, plan_id }));
    setTries(tries + 1);
    onUndone();
  };
  const undone = undoing.busy ? undefined : undoing.result;
  return (
    <section class="card" aria-label="Changes">
      <h3>Changes since a checkpoint</h3>
      {list.failure && <Note tone="bad">{list.failure.message}</Note>}
      {list.result?.length === 0 && (
        <p class="muted">There is none yet. One is saved before an approval that may write.</p>
      )}
      {id && (
        <>
          <select aria-label="Checkpoint" value={id} onChange={({ currentTarget }) => setPicked(currentTarget.value)}>
            {checkpoints.map((each) => (
              <option key={each.id} value={each.id}>
                {clock(each.time)}, before {each.label.slice(0, 70)}
              </option>
            ))}
          </select>
          <fieldset class="stack" disabled={undoing.busy} aria-busy={undoing.busy}>
            <Since key={`${id} ${tries}`} id={id} isBusy={isBusy} onUndo={(planId) => undo(id, planId)} />
          </fieldset>
        </>
      )}
      {undoing.failure && <Note tone="bad">{undoing.failure.message}</Note>}
      {undone && (
        <Note tone={undone.left.length > 0 ? "warn" : "good"}>
          Put back {count(undone.steps.length, "path")}. {undone.left.length > 0 && `Left: ${undone.left.join(", ")}. `}
          {undone.saved_as && "To take that back, undo to the newest checkpoint."}
        </Note>
      )}
    </section>
  );
}

function Since({ id, isBusy, onUndo }: { id: string; isBusy: boolean; onUndo(planId: string): void }) {
  const { result, failure, run } = useTask<ResultOf<"changes">>();
  const [isAsking, setAsking] = useState(false);
  useEffect(() => void run(() => call("changes", { id })), [id]);
  if (failure) return <Note tone="bad">{failure.message}</Note>;
  if (!result) return <Note tone="plain">Comparing…</Note>;
  const { files, patch, truncated, plan, plan_id } = result;
  const patches = patch.split(/^(?=diff --git )/m).filter(Boolean);
  const patchOf = (path: string) => patches.filter((each) => isPatchOf(each, path));
  // git quotes an unusual name, and its patch must not go missing for that.
  const others = patches.filter((each) => !files.some(({ path }) => isPatchOf(each, path)));
  return (
    <>
      {files.length + plan.steps.length === 0 && <p class="muted">No file has changed since.</p>}
      {files.map(({ path, change, secret, mode, ...lines }) => (
        <details key={path} open={files.length <= OPEN_FILES}>
          <summary>
            <code>{path}</code> {change !== "modified" && <span class="muted">{change}</span>} <Lines {...lines} />
          </summary>
          {secret && <p class="muted">It holds secrets, so it is not shown.</p>}
          {mode && <p class="muted">{`Its mode went from ${mode.from} to ${mode.to}.`}</p>}
          {patchOf(path).map((text) => (
            <Diff key={text} text={text.slice(Math.max(0, text.search(/^(?:@@ |Binary )/m)))} />
          ))}
        </details>
      ))}
      {others.length > 0 && <Diff text={others.join("")} />}
      {truncated && <Note tone="warn">{`The diff is cut short. \`watchmate diff ${id}\` shows more.`}</Note>}
      {isAsking ? (
        <>
          <Plan plan={plan} />
          {isBusy && <p class="caution">An agent is working in this folder, and may change these files again.</p>}
          <Confirm label="Yes, undo" onYes={() => onUndo(plan_id)} onCancel={() => setAsking(false)} />
        </>
      ) : (
        plan.steps.length > 0 && (
          <button type="button" onClick={() => setAsking(true)}>
            Undo these changes…
          </button>
        )
      )}
    </>
  );
}

function isPatchOf(patch: string, path: string): boolean {
  return patch.startsWith(path.startsWith("/") ? `diff --git ${path} ${path}\n` : `diff --git a/${path} b/${path}\n`);
}

function Plan({ plan: { steps, left, not_held } }: { plan: UndoPlan }) {
  const rows = [
    ...steps.map(({ action, path }) => [action, path]),
    ...left.map((path) => ["leave, as it cannot be saved:", path]),
    ...not_held.map((path) => ["not bring back, as it was never saved:", path]),
  ];
  return (
    <div>
      <p>The files are saved as they are now. Then the undo will:</p>
      <ul class="plan">
        {rows.map(([action, path]) => (
          <li key={path}>
            {action} <code>{path}</code>
          </li>
        ))}
      </ul>
    </div>
  );
}
