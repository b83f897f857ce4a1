import { AuditTrail } from "../../approvals/trail.js";
import { shortId } from "../../channels/request.js";
import { openItem } from "../../inbox/items.js";
import { paneKey } from "../../panes/multiplexers/multiplexer.js";
import { isPersonAt } from "../../panes/person-at.js";
import { sessionsAt } from "../../sessions/discovery/catalog.js";
import { turnEndOf } from "../../sessions/index.js";
import { agentRecords, circumstancesOf } from "../../supervisor/agents.js";
import type { Sight, SupervisorTask } from "../../supervisor/model.js";
import { urgeFor } from "../../supervisor/plan-idle.js";
import { newRecord, step } from "../../supervisor/step.js";
import { redact } from "../../text/redact.js";
import { paneOfCaller } from "./placement.js";
import type { HookRun } from "./run.js";

/** The message with which to go on, by the same rule and on the same record as a supervisor's, so that both count as one. */
export async function urgeOn(
  supervisor: string,
  { agent, caller, context }: HookRun,
  reply: string,
): Promise<string | undefined> {
  const [[session], pane] = await Promise.all([sessionsAt(caller.log, context), paneOfCaller(caller, context)]);
  if (!session || !pane || (await isPersonAt(pane, context))) return undefined;
  const { openTodos, progress } = await turnEndOf(session, context);
  const { id, location, sessions: names } = pane;
  const from = { key: paneKey(pane), pane: id, agent, location, names, cwd: caller.cwd, session: caller.session };
  const nowMs = context.now();
  const turn = { ended: "finished" as const, openTodos: openTodos.length, progress };
  const sight: Sight = {
    agent: from,
    takenMs: nowMs,
    state: "working",
    situation: "",
    sinceMs: nowMs,
    draft: false,
    turn,
  };
  const circumstances = circumstancesOf(from, [], { supervisor, running: [], ownerAway: true, wokeMs: 0 }, context);
  let task: Extract<SupervisorTask, { do: "urge" }> | undefined;
  await agentRecords.update(from.key, context, (stored) => {
    const record = stored ?? newRecord(sight, nowMs);
    task = circumstances.retired ? undefined : urgeFor(record, turn, circumstances);
    return task
      ? { ...step(record, { type: "done", task, outcome: "done" }, nowMs).record, busy: record.busy }
      : stored;
  });
  if (!task) return undefined;
  // The turn does not end, so no supervisor would see its question.
  if (/\?\W*$/.test(reply))
    await openItem(
      { id: shortId(from.key, reply), kind: "asked", kept: true, from, subject: redact(reply) },
      nowMs,
      context,
    );
  const facts = { pane: id, pane_key: from.key, location, agent, session: caller.session, cwd: caller.cwd };
  const trail = new AuditTrail(
    { ...facts, by: "supervisor", purpose: "keep_going", request: { text: task.message } },
    context,
  );
  trail.sent.push("<message>");
  await trail.close({ outcome: "submitted" });
  return task.message;
}
