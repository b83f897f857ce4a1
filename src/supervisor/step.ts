// The supervisor's whole judgement on one agent. It is pure: it reads no clock and no file, and sends nothing.
import { shortId } from "../channels/request.js";
import type { AgentEvent, AgentRecord, Plan, Sight, StepInputs, SupervisorEffect, TaskAttempt } from "./model.js";
import { planForError, SAME_TROUBLE_MS, triesSoFar } from "./plan-error.js";
import { planForIdle } from "./plan-idle.js";
import { planForRequest, RECENT_APPROVALS } from "./plan-request.js";

export interface StepResult {
  record: AgentRecord;
  effects: SupervisorEffect[];
  /** The situation is new, and wants another look soon. */
  settling?: boolean;
}

/** An agent looks idle for a moment between two steps. A dialog only needs to be seen twice. */
const HOLD_MS = { idle: 1200, error: 1200, blocked: 250, working: 0, starting: 0, unknown: 0 };
/** An agent may show a dialog before it has logged the call. */
const LOG_LAG_MS = 4000;
const RETRY_MS = { first: 3000, most: 60_000 };
/** A task that has come to nothing for this long needs a person. */
const GIVE_UP_MS = 30_000;
/** A supervisor that has only just started may not be known to the others yet. */
const NEWCOMER_MS = 5000;
const SEEN_STEP_MS = 60_000;
/** A look that seems older than this was taken after the clock was put back. */
const OUTDATED_MS = 60_000;

export function newRecord({ agent, process, state, situation, sinceMs }: Sight, nowMs: number): AgentRecord {
  const blank = { attempts: {}, doneMs: 0, worked: false, finished: false, approved: [] };
  return { agent, process, seenMs: nowMs, state, situation, sinceMs: Math.min(sinceMs, nowMs), ...blank };
}

export function step(record: AgentRecord, event: AgentEvent, nowMs: number): StepResult {
  if (event.type === "seen") return onSight(record, event.sight, event.circumstances, nowMs);
  if (event.type === "done") return { record: afterTask(record, event, nowMs), effects: [] };
  const id = shortId(record.agent.key, record.process, "exited");
  const waiting = event.circumstances.retired ? undefined : { id, kind: "exited" as const, quiet: record.finished };
  return { record: { ...record, waiting }, effects: [] };
}

function onSight(before: AgentRecord, sight: Sight, circumstances: StepInputs, nowMs: number): StepResult {
  const { busy } = before;
  const isBusy = busy && (circumstances.running.includes(busy.by) || Math.abs(nowMs - busy.sinceMs) < NEWCOMER_MS);
  const isOutdated = sight.takenMs < before.doneMs && before.doneMs - sight.takenMs < OUTDATED_MS;
  if (isBusy || isOutdated) return { record: before, effects: [], settling: true };
  const record = follow(before, sight, circumstances, nowMs);
  const holdMs = sight.request?.awaitsLog ? LOG_LAG_MS : HOLD_MS[sight.state];
  const settling =
    Math.abs(nowMs - record.sinceMs) < holdMs && (circumstances.supervisor !== undefined || !sight.request);
  const plan = planFor(record, sight, circumstances, nowMs);
  // The gate looks at a dialog again itself, so its answer need not wait.
  if (settling && !(sight.request && plan.task && plan.task.do !== "set_aside"))
    return { record, effects: [], settling };
  const isOver = sight.state === "idle" && !record.untold && plan.waiting?.kind !== "unfinished";
  const settled = isOver
    ? {
        ...record,
        approved: [],
        resumes: undefined,
        menuResetMs: undefined,
        finished: sight.turn?.ended === "finished",
      }
    : record;
  return carryOut(plan, settled, circumstances, nowMs);
}

/** Brings the record up to date with what is seen. */
function follow(before: AgentRecord, sight: Sight, { ownerAway, supervisor }: StepInputs, nowMs: number) {
  const { agent, process, state, situation } = sight;
  const record: AgentRecord = {
    ...before,
    agent: { ...agent, session: agent.session ?? before.agent.session },
    process,
    busy: undefined,
    seenMs: Math.abs(nowMs - before.seenMs) < SEEN_STEP_MS ? before.seenMs : nowMs,
    urged: ownerAway || !supervisor ? before.urged : undefined,
  };
  // A frame that is caught in the middle of a redraw changes nothing.
  if (state === "unknown" || situation === before.situation) return record;
  const wasLeft = before.waiting?.kind === "dialog" || before.waiting?.kind === "loop";
  const wasWorking = before.state === "working" || sight.turn?.ended !== undefined;
  return {
    ...record,
    state,
    situation,
    // A single look cannot wait for a situation to hold.
    sinceMs: supervisor ? nowMs : Math.min(nowMs, sight.sinceMs),
    attempts: {},
    waiting: isBetweenTries(before, nowMs) ? before.waiting : undefined,
    worked: state === "idle" ? before.worked || wasWorking : state === "working" || before.worked,
    finished: false,
    // Someone has answered what was left to them, which gives the agent a fresh start.
    approved: wasLeft ? [] : before.approved,
    untold: state === "blocked" || sight.turn?.ended === "finished" ? undefined : before.untold,
  };
}

/** An agent that is tried again works for a moment before the same trouble stops it. Its item stays through that. */
function isBetweenTries({ waiting, resumes }: AgentRecord, nowMs: number): boolean {
  if (!resumes || (waiting?.kind !== "limit" && waiting?.kind !== "error")) return false;
  return nowMs - resumes.lastMs < SAME_TROUBLE_MS[waiting.kind === "limit" ? "limit" : "server"];
}

function planFor(record: AgentRecord, sight: Sight, circumstances: StepInputs, nowMs: number): Plan {
  if (sight.request) return planForRequest(record, sight, sight.request, circumstances);
  if (sight.state === "blocked")
    return { waiting: { id: idOf(record, "dialog"), kind: "dialog", why: "shows no dialog that is recognised" } };
  if (circumstances.retired) return {};
  const { progressMs } = sight;
  const stallMs = circumstances.settings.stall_minutes * 60_000;
  if (progressMs !== undefined && nowMs - Math.max(progressMs, circumstances.wokeMs) >= stallMs) {
    const known = record.waiting?.kind === "stalled" ? record.waiting : undefined;
    return { waiting: known ?? { id: idOf(record, progressMs), kind: "stalled", atMs: progressMs } };
  }
  if (sight.error) return planForError(record, sight, sight.error, circumstances, nowMs);
  if (sight.state === "idle") return planForIdle(record, sight, circumstances);
  const stays = sight.state === "unknown" ? record.waiting?.kind !== "stalled" : isBetweenTries(record, nowMs);
  return { waiting: stays ? record.waiting : undefined };
}

function idOf({ agent, situation }: AgentRecord, part: unknown): string {
  return shortId(agent.key, situation, part);
}

/** Starts the plan's task if it is due, and says what belongs in the inbox meanwhile. */
function carryOut(plan: Plan, record: AgentRecord, { supervisor }: StepInputs, nowMs: number): StepResult {
  const { task, waiting, otherwise, untilMs } = plan;
  if (!supervisor)
    return {
      record: { ...record, waiting: waiting && !waiting.quiet ? waiting : (otherwise ?? waiting) },
      effects: [],
    };
  if (!task) {
    const name = `wait ${record.resumes?.tries ?? 0}`;
    const isNews = untilMs !== undefined && !record.attempts[name];
    const wait: TaskAttempt = { outcome: "done", tries: 1, firstMs: nowMs, lastMs: nowMs };
    return {
      record: { ...record, waiting, attempts: isNews ? { ...record.attempts, [name]: wait } : record.attempts },
      effects: isNews ? [{ do: "report_wait", untilMs }] : [],
    };
  }
  const last = record.attempts[task.name];
  const stuck = isStuck(last, nowMs) && otherwise ? { ...otherwise, why: last?.why ?? otherwise.why } : undefined;
  const next = { ...record, waiting: stuck ?? waiting };
  if (last && !isDueAgain(last, nowMs)) return { record: next, effects: [] };
  const attempt: TaskAttempt = {
    firstMs: nowMs,
    ...last,
    outcome: "started",
    tries: (last?.tries ?? 0) + 1,
    lastMs: nowMs,
  };
  return {
    record: {
      ...next,
      busy: { by: supervisor, sinceMs: nowMs },
      attempts: { ...record.attempts, [task.name]: attempt },
    },
    effects: [task],
  };
}

function isStuck(attempt: TaskAttempt | undefined, nowMs: number): boolean {
  if (!attempt || attempt.outcome === "postponed" || attempt.outcome === "tried") return false;
  return attempt.outcome === "refused" || nowMs - attempt.firstMs >= GIVE_UP_MS;
}

/** A task that is still `started` here was that of a supervisor which has been killed. */
function isDueAgain({ outcome, tries, lastMs }: TaskAttempt, nowMs: number): boolean {
  if (outcome !== "failed" && outcome !== "postponed" && outcome !== "started") return false;
  const pauseMs = outcome === "failed" ? Math.min(RETRY_MS.most, RETRY_MS.first * 2 ** (tries - 1)) : RETRY_MS.first;
  return Math.abs(nowMs - lastMs) >= pauseMs;
}

function afterTask(before: AgentRecord, event: Extract<AgentEvent, { type: "done" }>, nowMs: number): AgentRecord {
  const { task, outcome, why } = event;
  const started = before.attempts[task.name] ?? { tries: 1, firstMs: nowMs };
  const firstMs = outcome === "postponed" ? nowMs : started.firstMs;
  const attempts = { ...before.attempts, [task.name]: { ...started, firstMs, outcome, why, lastMs: nowMs } };
  const record: AgentRecord = { ...before, attempts, busy: undefined, doneMs: nowMs };
  if (outcome !== "done" && outcome !== "unconfirmed") return record;
  // The dialog was seen to close, so whatever is seen next is new, even if it reads the same.
  const answered = outcome === "done" ? { ...record, situation: "", waiting: undefined } : record;
  switch (task.do) {
    case "approve":
      return { ...answered, approved: [...record.approved, task.commandKey ?? ""].slice(-RECENT_APPROVALS) };
    case "deny":
    case "set_aside":
      return { ...answered, untold: event.messageUnsent || !task.message ? { message: task.message } : undefined };
    case "resume": {
      const { tries = 0, firstMs: began = nowMs } =
        triesSoFar(before, task.after === "limit" ? "limit" : "server") ?? {};
      return {
        ...record,
        menuResetMs: undefined,
        resumes: { tries: tries + 1, firstMs: began, lastMs: nowMs, resetWords: task.resetWords },
      };
    }
    case "close_menu":
      return { ...record, menuResetMs: task.resetMs };
    case "urge":
      return { ...record, urged: { times: (record.urged?.times ?? 0) + 1, progress: task.progress } };
    case "explain":
      return { ...record, untold: undefined };
    default:
      return record;
  }
}
