// One agent's part of the activity.
import type { Ending } from "../../agents/kit/logged-turn.js";
import { turnErrorOf } from "../../agents/kit/turn-error.js";
import type { Clarification } from "../../clarifications/request.js";
import type { Context } from "../../core/context.js";
import type { Inspection } from "../../panes/inspect.js";
import { lastProgressMs } from "../../panes/timeline.js";
import type { Session, SessionActivity } from "../../sessions/index.js";
import type { AuditEntry } from "../../store/audit.js";
import { redactedLine } from "../../text/redact.js";
import { stoppedAtDenial } from "../supervise/needs.js";

export interface Sources {
  session?: Session | undefined;
  seen?: Inspection | undefined;
  entries: AuditEntry[];
  questions: Clarification[];
}

export interface Happening {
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
  ended?: Ending | undefined;
}

export interface AgentActivity {
  agent: string;
  pane: string | undefined;
  location: string | undefined;
  session: string | undefined;
  cwd: string | undefined;
  /** Its state now, if its pane is still open. */
  state: string | undefined;
  /** What waits for someone now. */
  needs: { text: string; since: string | undefined }[];
  events: Happening[];
  files: string[];
}

const TEXT_CHARS = 200;
const line = (text: unknown): string => redactedLine(String(text ?? ""), TEXT_CHARS);

export function storyOf(sources: Sources, logged: SessionActivity | undefined, context: Context): AgentActivity {
  const { session, seen, entries, questions } = sources;
  const last = entries.at(-1);
  const asked = questions.map(
    ({ timestamp, status, questions: parts, responses }): Happening => ({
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
    agent: seen?.verdict.agent ?? session?.agent ?? last?.agent ?? questions[0]?.agent_id ?? "unknown",
    pane: seen?.pane.id ?? last?.pane,
    location: seen?.pane.location ?? last?.location,
    session: session?.id ?? last?.session,
    cwd: seen?.pane.cwd ?? session?.cwd ?? last?.cwd,
    state: seen?.verdict.state,
    needs: needsOf(sources, logged, context),
    events: events.sort((a, b) => a.time.localeCompare(b.time)),
    files: logged?.files.map(({ path }) => path) ?? [],
  };
}

function needsOf(
  { seen, entries, questions }: Sources,
  logged: SessionActivity | undefined,
  { now, config }: Context,
): AgentActivity["needs"] {
  const open = questions
    .filter(({ status }) => status === "pending")
    .map(({ request_id, timestamp, questions: [first] }) => ({
      text: `asks ${JSON.stringify(line(first?.text))} (${request_id})`,
      since: timestamp,
    }));
  if (!seen) {
    const exit = entries.findLast(({ code }) => code === "exited");
    const unfinished = logged?.turns.at(-1)?.ended !== "finished";
    return exit && unfinished ? [{ text: "exited before its turn had finished", since: exit.time }, ...open] : open;
  }
  const { state, waiting_for, error, ended, since, resolves_itself, resets_at_time } = seen.verdict;
  const progressMs = lastProgressMs(seen) ?? now();
  const stalled = now() - progressMs >= config.supervise.stall_minutes * 60_000;
  const texts = [
    state === "blocked" && `waits for ${JSON.stringify(line(waiting_for))}`,
    state === "error" &&
      !resolves_itself &&
      `stopped with ${JSON.stringify(line(error))}${resets_at_time ? `; it resets at ${resets_at_time}` : ""}`,
    state === "idle" && ended === "asked" && "ended its turn with a question",
    stoppedAtDenial(seen.verdict, entries) && "stopped at a denial by rule",
    stalled && `has shown no progress since ${new Date(progressMs).toISOString()}`,
  ];
  return [...texts.filter((text) => text !== false).map((text) => ({ text, since })), ...open];
}

/** With a session log, the messages and the errors are told from that. */
function fromAudit(entry: AuditEntry, hasLog: boolean): Happening | undefined {
  const { time, by = "caller", outcome, effect, rule, request, dialog, code, reason, caller } = entry;
  const who = by === "caller" ? (caller.client ?? (caller.terminal ? "a person" : "a script")) : by;
  const stated = typeof request.reason === "string" ? line(request.reason) : undefined;
  const byRule = rule === "supervise.approve" ? "routine" : rule?.startsWith("rule") ? rule : undefined;
  const told = (
    what: Happening["what"],
    text: unknown,
    why = [byRule, stated].filter(Boolean).join("; "),
  ): Happening => ({ time, what, text: line(text), by: who, why: why || undefined });
  if (outcome === "noticed") {
    const what =
      (["loop", "stalled", "exited"] as const).find((name) => name === code) ??
      (code === "dialog" ? "left" : code === "error" && !hasLog ? "error" : undefined);
    return (
      what && {
        time,
        what,
        text: line(dialog?.subject ?? reason?.replace(/^\S+ \([^)]*\) |^\S+: /, "")),
        why: dialog && /\(([^"]*)\)$/.exec(reason ?? "")?.[1],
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
    const done = told(what, dialog.subject);
    return outcome === "answered" ? done : { ...done, why: [done.why, "not confirmed"].filter(Boolean).join("; ") };
  }
  if (by === "supervisor" && request.text) return told("resumed", hasLog ? "after the limit" : request.text, "");
  if (request.interrupt) return told("sent", "an interruption");
  const text = request.command ?? request.keys ?? (hasLog ? undefined : request.text);
  return text === undefined ? undefined : told("sent", text);
}

function fromLog({ turns, commits, errors }: SessionActivity): Happening[] {
  return [
    ...turns.flatMap(({ time, from, task, ended, error }): Happening[] => [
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
      (commit): Happening => ({
        time: commit.time,
        what: "commit",
        text: line([commit.hash, commit.subject].filter(Boolean).join(" ")),
      }),
    ),
    ...errors.map(
      ({ time, call, error }): Happening => ({
        time,
        what: "failed_call",
        text: line(call),
        why: error && JSON.stringify(line(error)),
      }),
    ),
  ];
}
