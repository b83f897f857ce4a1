import { shortId } from "../channels/request.js";
import { AFTER_LIMIT, AFTER_SERVER_ERROR } from "./messages.js";
import type { AgentRecord, Plan, Resumes, SeenError, Sight, StepInputs, Waiting } from "./model.js";

/** An error that comes later than this after a try is a new one. An agent retries a server for minutes by itself. */
export const SAME_TROUBLE_MS = { limit: 120_000, server: 600_000 };
const PAUSE_MS = { limit: { first: 30_000, most: 3_600_000 }, server: { first: 10_000, most: 600_000 } };
const TRIES_BEFORE_TELLING = { limit: 3, server: 5 };
/** The provider's clock may be a little behind ours. */
const AFTER_RESET_MS = 2000;
/** An agent that has not gone on by itself this long after the time that it named will not. */
const OVERDUE_MS = 180_000;
/** A supervising agent may rather hand the work over than wait this long. */
const LONG_WAIT_MS = 600_000;
/** A session's limit ends sooner than this. A weekly one is not worth waiting for in silence. */
const OWNERS_WAIT_MS = 6 * 3_600_000;

/** Resumes an agent once its limit has reset, or after a server error, with a pause that grows. */
export function planForError(
  record: AgentRecord,
  sight: Sight,
  error: SeenError,
  { settings }: StepInputs,
  nowMs: number,
): Plan {
  const { kind, resetWords } = error;
  const resetMs = error.resetMs ?? (kind === "limit" ? record.menuResetMs : undefined);
  const stopped: Waiting = {
    id: shortId(record.agent.key, record.situation),
    kind: kind === "limit" ? "limit" : "error",
    atMs: resetMs,
  };
  const isOverdue = error.retrying && resetMs !== undefined && nowMs >= resetMs + OVERDUE_MS;
  if (error.retrying && !isOverdue) return {};
  if (kind === "other" || (kind === "limit" && !settings.resume_after_limit)) return { waiting: stopped };
  if (sight.draft) return { waiting: { ...stopped, why: "holds text that someone is typing" } };
  if (sight.noMessages) return { waiting: { ...stopped, why: sight.noMessages } };

  const resumes = triesSoFar(record, kind);
  const { tries = 0, lastMs = 0 } = resumes ?? {};
  const { first, most } = PAUSE_MS[kind];
  const pausedMs = Math.max(lastMs, record.sinceMs) + Math.min(most, first * 2 ** tries);
  // The same clock time, said again after it has passed, tells nothing new.
  const isKnown = resetMs !== undefined && !(resumes && resumes.resetWords === resetWords);
  const dueMs = isKnown ? Math.max(resetMs + AFTER_RESET_MS, resumes ? pausedMs : 0) : pausedMs;

  const waitMs = dueMs - record.sinceMs;
  const persists = resumes && tries >= TRIES_BEFORE_TELLING[kind];
  const waiting: Waiting | undefined = persists
    ? { ...stopped, id: shortId(record.agent.key, resumes.firstMs), why: `was told to go on ${tries} times` }
    : isOverdue
      ? { ...stopped, why: "has not gone on by itself, as it said that it would" }
      : isKnown && waitMs > LONG_WAIT_MS
        ? { ...stopped, id: shortId(stopped.id, "long"), quiet: waitMs <= OWNERS_WAIT_MS }
        : undefined;
  if (nowMs < dueMs) return { waiting, otherwise: stopped, untilMs: dueMs };
  const [after, message] =
    kind === "limit" ? (["limit", AFTER_LIMIT] as const) : (["server_error", AFTER_SERVER_ERROR] as const);
  const task = { do: "resume", name: `resume ${tries}`, after, message, resetWords } as const;
  return { task, waiting, otherwise: waiting && !waiting.quiet ? waiting : stopped };
}

/** The tries against the trouble that has now stopped the agent. */
export function triesSoFar({ resumes, sinceMs }: AgentRecord, kind: "limit" | "server"): Resumes | undefined {
  return resumes && sinceMs - resumes.lastMs < SAME_TROUBLE_MS[kind] ? resumes : undefined;
}
