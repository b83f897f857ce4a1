import type { TurnEnding } from "../../agents/kit/logged-turn.js";
import type { Context } from "../../core/context.js";
import { clip, oneLine } from "../../text/format.js";
import { type ActiveFile, activeFiles } from "../context/active-files.js";
import { type RelayTest, withRelays } from "../context/extract.js";
import { ownConversation, replyIn } from "../last-reply.js";
import type { CallStep, LogEntry, LogMessage, Session } from "../model.js";
import { takeBytes, withLog } from "../reading/reader.js";
import { isPrompt } from "../reading/settle.js";
import { isoTime } from "../time.js";
import { TurnTracker } from "../turns/tracker.js";
import { type CommandRun, checksIn, errorIn } from "./commands.js";
import { type Commit, commitsIn } from "./git.js";
import { projectCalls } from "./project-calls.js";
import { subagentCalls } from "./subagent-calls.js";
import { type TodoItem, todosIn } from "./todos.js";
import { type SessionUsage, usageIn } from "./usage.js";

const TASK_CHARS = 300;
const ERROR_CHARS = 200;
/** The request of a turn that was already running is sought this far back. */
const LOOK_BACK_BYTES = 4 * 1024 * 1024;
/** These may be logged long after a turn has ended. */
const NO_WORK = new Set(["turn_start", "usage", "node", "queue"]);

export interface ActivityTurn {
  line: number;
  time: string;
  /** Who gave the task: `user`, `supervisor`, or `parent` for a subagent. */
  from: LogMessage["role"];
  task: string;
  /** Absent while it runs, where the next task joined it, and where the log does not tell. */
  ended: TurnEnding | undefined;
  error: string | undefined;
}

export interface SessionActivity {
  turns: ActivityTurn[];
  /** How its last turn stands, where the log tells. */
  lastTurn: TurnEnding | "working" | undefined;
  /** What it said last, unless a prompt came after that. */
  reply: string | undefined;
  todos: TodoItem[];
  lastCheck: CommandRun | undefined;
  usage: SessionUsage | undefined;
  /** It ran a command or changed a file. */
  mayHaveWritten: boolean;
  /** When the first of its edits was over. */
  firstEditMs: number | undefined;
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
  const earlier = own.filter((step): step is CallStep => step.role === "tool" && step.timeMs < sinceMs);
  const inProject = await projectCalls([...earlier, ...calls], session, context);
  const ofPeriod = inProject.slice(earlier.length);
  const edit = ofPeriod.find((call) => call.status === "ok" && call.files.some(({ action }) => action !== "read"));
  const [lastCheck] = checksIn(inProject).map(({ call: _, ...run }) => run);
  const tracker = new TurnTracker(session.parent !== undefined);
  for (const entry of entries) tracker.take(entry, entry.timeMs);
  const isOpen = tracker.running && !tracker.ended;
  return {
    // Some logs do not mark a turn's last reply, so a reply leaves it unknown whether the turn goes on.
    lastTurn: isOpen ? (own.at(-1)?.role === "assistant" ? undefined : "working") : tracker.ended,
    reply: replyIn(ownConversation(own))?.text,
    todos: todosIn([...earlier, ...recent]),
    lastCheck,
    usage: usageIn(entries, sinceMs, Number.POSITIVE_INFINITY),
    mayHaveWritten: calls.some(
      (call) => call.status !== "denied" && (call.command || call.files.some(({ action }) => action !== "read")),
    ),
    firstEditMs: edit && (entries.find(({ line }) => line === edit.resultLine) ?? edit).timeMs,
    turns: turnsOf(own.filter(isPrompt), entries, session, sinceMs),
    files: activeFiles(calls, session.cwd).filter(({ action }) => action === "edited"),
    commits: commitsIn(ofPeriod),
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
  prompts: readonly LogMessage[],
  entries: readonly LogEntry[],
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
      const isWork = entry.role === "tool" || (entry.role === "signal" && !NO_WORK.has(entry.kind));
      if (entry.line < line || !isWork) continue;
      end = { ended: tracker.ended, error: tracker.error };
      lastMs = Math.max(lastMs, entry.timeMs);
    }
    return lastMs >= sinceMs
      ? [{ line, time: isoTime(timeMs), from: role, task: clip(oneLine(text), TASK_CHARS), ...end }]
      : [];
  });
}
