import path from "node:path";
import type { CallOutcome } from "../../agents/kit/log-entry.js";
import type { LoggedCall } from "../../agents/kit/logged-turn.js";
import type { Context } from "../../core/context.js";
import type { Session } from "../model.js";
import { streamLog } from "../reading/whole-log.js";

export interface PastCall extends LoggedCall {
  line: number;
  timeMs: number;
  /** The call's own folder, or else the session's. */
  cwd: string | undefined;
  /** Absent where the log has no result. */
  outcome: CallOutcome | undefined;
}

/** Every tool call of a log, once and unredacted, in the order of the results. Subagents are sessions of their own. */
export async function* loggedCalls(session: Session, context: Context): AsyncGenerator<PastCall> {
  const open = new Map<string, PastCall>();
  const seen = new Set<string>();
  for await (const { records } of streamLog(session, context)) {
    for (const { drafts, line, timeMs } of records) {
      for (const draft of drafts) {
        if (draft.role === "tool" && draft.call.id && !seen.has(draft.key ?? "")) {
          const { cwd } = draft.call;
          const folder = cwd && session.cwd ? path.resolve(session.cwd, cwd) : cwd || session.cwd;
          open.set(draft.call.id, { ...draft.call, line, timeMs, cwd: folder, outcome: undefined });
          if (draft.key) seen.add(draft.key);
        }
        if (draft.role !== "signal" || draft.kind !== "result") continue;
        const call = open.get(draft.id);
        open.delete(draft.id);
        if (call) yield { ...call, outcome: draft.outcome };
      }
    }
  }
  yield* open.values();
}
