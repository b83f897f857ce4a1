import type { Ending } from "../../agents/kit/logged-turn.js";
import type { Context } from "../../core/context.js";
import { clip, oneLine } from "../../text/format.js";
import { type ActiveFile, activeFiles } from "../context/active-files.js";
import { type RelayTest, withRelays } from "../context/extract.js";
import type { CallStep, Entry, Message, Session } from "../model.js";
import { takeBytes, withLog } from "../reading/reader.js";
import { isPrompt } from "../reading/settle.js";
import { isoTime } from "../time.js";
import { TurnTracker } from "../turns/tracker.js";
import { errorIn } from "./commands.js";
import { type Commit, commitsIn } from "./git.js";
import { subagentCalls } from "./subagent-calls.js";

const TASK_CHARS = 300;
const ERROR_CHARS = 200;
/** The request of a turn that was already running is sought this far back. */
const LOOK_BACK_BYTES = 4 * 1024 * 1024;

export interface ActivityTurn {
  line: number;
  time: string;
  /** Who gave the task: `user`, `supervisor`, or `parent` for a subagent. */
  from: Message["role"];
  task: string;
  /** Absent while it runs, where the next task joined it, and where the log does not tell. */
  ended: Ending | undefined;
  error: string | undefined;
}

export interface SessionActivity {
  turns: ActivityTurn[];
  /** The files that it and its subagents edited. */
  files: ActiveFile[];
  commits: Commit[];
  /** The tool calls that failed. */
  errors: { line: number; time: string; call: string; error: string | undefined }[];
}

/** What a session did since a time, redacted. A turn that began earlier and went on past that time is included. */
export async function sessionActivity(
  session: Session,
  sinceMs: number,
  context: Context,
  isRelayed?: RelayTest,
): Promise<SessionActivity> {
  const { steps, entries } = await withLog(session, context, (log) => {
    const earlier = takeBytes(log.blocks.filter(({ maxMs }) => maxMs < sinceMs).reverse(), LOOK_BACK_BYTES);
    return log.load([...earlier, ...log.blocks.filter(({ maxMs }) => maxMs >= sinceMs)]);
  });
  const own = withRelays(steps, isRelayed).filter(({ mark }) => mark !== "inherited");
  const recent = own.filter((step): step is CallStep => step.role === "tool" && step.timeMs >= sinceMs);
  const calls = [...recent, ...(await subagentCalls(session, sinceMs, context.now(), context))].sort(
    (a, b) => a.timeMs - b.timeMs,
  );
  return {
    turns: turnsOf(own.filter(isPrompt), entries, session, sinceMs),
    files: activeFiles(calls, session.cwd).filter(({ action }) => action === "edited"),
    commits: commitsIn(calls),
    errors: recent
      .filter(({ status }) => status === "failed")
      .map((call) => ({
        line: call.line,
        time: isoTime(call.timeMs),
        call: call.text,
        error: errorIn(call, ERROR_CHARS),
      })),
  };
}

function turnsOf(
  prompts: readonly Message[],
  entries: readonly Entry[],
  session: Session,
  sinceMs: number,
): ActivityTurn[] {
  const tracker = new TurnTracker(session.parent !== undefined);
  let at = 0;
  return prompts.flatMap(({ line, timeMs, role, text }, index) => {
    const nextLine = prompts[index + 1]?.line ?? Number.POSITIVE_INFINITY;
    // Some agents log the start of the next turn before its prompt, so the last ending is kept apart.
    let end: Pick<ActivityTurn, "ended" | "error"> = { ended: undefined, error: undefined };
    let lastMs = timeMs;
    for (let entry = entries[at]; entry && entry.line < nextLine; entry = entries[++at]) {
      tracker.take(entry, entry.timeMs);
      const isWork = entry.role === "tool" || (entry.role === "signal" && entry.kind !== "turn_start");
      if (entry.line < line || !isWork) continue;
      end = { ended: tracker.ended, error: tracker.error };
      lastMs = Math.max(lastMs, entry.timeMs);
    }
    return lastMs >= sinceMs
      ? [{ line, time: isoTime(timeMs), from: role, task: clip(oneLine(text), TASK_CHARS), ...end }]
      : [];
  });
}
