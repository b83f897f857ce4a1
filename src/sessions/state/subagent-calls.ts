import type { Context } from "../../core/context.js";
import { WatchmateError } from "../../text/errors.js";
import { subagentsOf } from "../discovery/subagents.js";
import type { CallStep, Session } from "../model.js";
import { withLog } from "../reading/reader.js";
import { readWindow } from "../reading/window.js";

const MAX_SUBAGENTS = 12;

/** The calls with which a session's latest subagents changed files or committed. Their lines are in their own logs. */
export async function subagentCalls(
  session: Session,
  fromMs: number,
  untilMs: number,
  context: Context,
): Promise<CallStep[]> {
  const subagents = (await subagentsOf(session, fromMs, context, untilMs)).filter(
    ({ startedMs = 0 }) => startedMs <= untilMs,
  );
  const calls: CallStep[] = [];
  for (const subagent of subagents.slice(-MAX_SUBAGENTS)) {
    const window = await withLog(subagent, context, (log) =>
      readWindow(log, { fromMs, untilMs, minMessages: 0 }),
    ).catch(unlessDamaged);
    for (const step of window?.steps ?? []) {
      if (step.role !== "tool" || step.mark === "inherited") continue;
      const files = step.files.filter(({ action }) => action !== "read");
      if (files.length > 0 || step.command?.includes("git commit"))
        calls.push({ ...step, files, sidechain: true, subagent: subagent.id });
    }
  }
  return calls;
}

/** A subagent's log that cannot be read does not spoil its parent's. */
function unlessDamaged(error: unknown): undefined {
  if (error instanceof WatchmateError) return undefined;
  throw error;
}
