// One agent's part of the activity.
import type { TurnEnding } from "../../agents/kit/logged-turn.js";
import { turnErrorOf } from "../../agents/kit/turn-error.js";
import type { Clarification } from "../../clarifications/request.js";
import type { InboxItem, ItemKind } from "../../inbox/items.js";
import { answerCommandsOf, predicateOf } from "../../inbox/summary.js";
import type { Inspection } from "../../panes/inspect.js";
import type { Session, SessionActivity } from "../../sessions/index.js";
import type { AuditEntry } from "../../store/audit-entry.js";
import { redactedLine } from "../../text/redact.js";
import type { ChangeReview } from "./changes.js";

export interface Sources {
  session?: Session | undefined;
  seen?: Inspection | undefined;
  entries: AuditEntry[];
  questions: Clarification[];
  /** What of it waits in the inbox. */
  items: InboxItem[];
}

export interface ActivityEvent {
  time: string;
  what:
    | "task"
    | "started"
    | "approved"
    | "denied"
    | "answered"
    | "refused"
    | "sent"
    | "left"
    | "set_aside"
    | "loop"
    | "stalled"
    | "exited"
    | "error"
    | "limit"
    | "resumed"
    | "failed_call"
    | "question"
    | "commit";
  text: string;
  /** Who did it, or gave the task. */
  by?: string | undefined;
  /** The rule that decided, or the reason that was given. */
  why?: string | undefined;
  /** How a task's turn ended. */
  ended?: TurnEnding | undefined;
}

/** How an agent's last turn stands. It is `finished` only when no todo is open. */
export type TurnStanding = TurnEnding | "working" | "unfinished";

export interface AgentActivity extends ChangeReview {
  agent: string;
  pane: string | undefined;
  location: string | undefined;
  session: string | undefined;
  cwd: string | undefined;
  /** Its state now, if its pane is still open. */
  state: string | undefined;
  standing: TurnStanding | undefined;
  reply: string | undefined;
  todos: SessionActivity["todos"];
  last_check: SessionActivity["lastCheck"];
  /** What it spent in the period. */
  usage: SessionActivity["usage"];
  /** Its items in the inbox, with the commands that settle each. */
  needs: { id: string; kind: ItemKind; subject: string; text: string; since: string | undefined; commands: string[] }[];
  events: ActivityEvent[];
  files: string[];
}

const RESUMED = {
  limit: "after the limit",
  server_error: "after a server error",
  keep_going: "to go on with its todos",
  denial: "after a denial",
  set_aside: "after a denial",
  grant: "after the owner's yes",
};
const TEXT_CHARS = 200;
const line = (text: unknown): string => redactedLine(String(text ?? ""), TEXT_CHARS);

export function activityOf(sources: Sources, logged: SessionActivity | undefined, review: ChangeReview): AgentActivity {
  const { session, seen, entries, questions, items } = sources;
  const last = entries.at(-1);
  const asked = questions.map(
    ({ timestamp, status, questions: parts, responses }): ActivityEvent => ({
      time: Number.isNaN(Date.parse(timestamp)) ? "" : new Date(timestamp).toISOString(),
      what: "question",
      text: line(parts.map(({ text }) => text).join(" ")),
      why: status === "answered" ? `answered: ${line(responses.map(({ answer }) => answer).join("; "))}` : status,
    }),
  );
  const events = [
    ...entries.flatMap((entry) => fromAudit(entry, logged !== undefined) ?? []),
    ...(logged ? fromLog(logged) : []),
    ...asked,
  ];
  return {
    agent:
      seen?.verdict.agent ??
      session?.agent ??
      last?.agent ??
      items[0]?.from?.agent ??
      questions[0]?.agent_id ??
      "unknown",
    pane: seen?.pane.id ?? last?.pane ?? items[0]?.from?.pane,
    location: seen?.pane.location ?? last?.location,
    session: session?.id ?? last?.session,
    cwd: seen?.pane.cwd ?? session?.cwd ?? last?.cwd,
    state: seen?.verdict.state,
    standing: logged && standingOf(logged, seen),
    reply: logged?.reply,
    todos: logged?.todos ?? [],
    last_check: logged?.lastCheck,
    ...review,
    usage: logged?.usage,
    needs: items.map((item) => ({
      id: item.id,
      kind: item.kind,
      subject: item.subject,
      commands: answerCommandsOf(item),
      text: `${predicateOf(item)}${item.clarification ? ` (${item.clarification.requestId})` : ""}`,
      since: item.openedAt,
    })),
    events: events.sort((a, b) => a.time.localeCompare(b.time)),
    files: logged?.files.map(({ path }) => path) ?? [],
  };
}

function standingOf({ lastTurn, todos }: SessionActivity, seen: Inspection | undefined): TurnStanding | undefined {
  // A log lags behind its screen.
  if (seen?.verdict.state === "working") return "working";
  return lastTurn === "finished" && todos.some(({ status }) => status !== "done") ? "unfinished" : lastTurn;
}

/** With a session log, the messages and the errors are told from that. */
function fromAudit(entry: AuditEntry, hasLog: boolean): ActivityEvent | undefined {
  const { time, by = "caller", outcome, effect, rule, request, dialog, code, reason, caller } = entry;
  const who = by === "caller" ? (caller.client ?? (caller.terminal ? "a person" : "a script")) : by;
  const stated = typeof request.reason === "string" ? line(request.reason) : undefined;
  const byRule = rule === "supervise.approve" ? "routine" : rule?.startsWith("rule") ? rule : undefined;
  const told = (
    what: ActivityEvent["what"],
    text: unknown,
    why = [byRule, stated].filter(Boolean).join("; "),
  ): ActivityEvent => ({ time, what, text: line(text), by: who, why: why || undefined });
  if (outcome === "noticed") {
    const what =
      (["loop", "stalled", "exited"] as const).find((name) => name === code) ??
      (code === "dialog" ? "left" : (code === "error" || code === "limit") && !hasLog ? "error" : undefined);
    return (
      what && {
        time,
        what,
        text: line(dialog?.subject ?? (request.subject || reason)),
        why: entry.why && `it ${entry.why}`,
      }
    );
  }
  if (outcome === "started")
    return told(
      "started",
      (hasLog ? undefined : request.task) ?? (request.resume ? `session ${request.resume}` : "a new session"),
    );
  if (outcome === "refused")
    return code === "policy" && by !== "supervisor"
      ? told("refused", dialog?.subject ?? request.text ?? request.keys, rule ?? line(reason))
      : undefined;
  if (dialog && (entry.decides || outcome === "answered")) {
    const what = effect === "deny" ? "denied" : effect?.startsWith("allow") ? "approved" : "answered";
    const done =
      entry.purpose === "set_aside" ? told("set_aside", dialog.subject, `it ${entry.why}`) : told(what, dialog.subject);
    return outcome === "answered" ? done : { ...done, why: [done.why, "not confirmed"].filter(Boolean).join("; ") };
  }
  if (by === "supervisor" && request.text) return told("resumed", RESUMED[entry.purpose ?? "limit"], "");
  if (request.interrupt) return told("sent", "an interruption");
  const text = request.command ?? request.keys ?? (hasLog ? undefined : request.text);
  return text === undefined ? undefined : told("sent", text);
}

function fromLog({ turns, commits, errors }: SessionActivity): ActivityEvent[] {
  return [
    ...turns.flatMap(({ time, from, task, ended, error }): ActivityEvent[] => [
      { time, what: "task", text: line(task), by: from, ended },
      ...(error
        ? [
            {
              time,
              what: turnErrorOf(error, false).kind === "rate_limit" ? ("limit" as const) : ("error" as const),
              text: line(error),
            },
          ]
        : []),
    ]),
    ...commits.map(
      (commit): ActivityEvent => ({
        time: commit.time,
        what: "commit",
        text: line([commit.hash, commit.subject].filter(Boolean).join(" ")),
      }),
    ),
    ...errors.map(
      ({ time, call, error }): ActivityEvent => ({
        time,
        what: "failed_call",
        text: line(call),
        why: error && JSON.stringify(line(error)),
      }),
    ),
  ];
}
