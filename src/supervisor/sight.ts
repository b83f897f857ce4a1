// Turns a look at an agent into the plain data that `step` judges.

import type { RecentCall } from "../agents/kit/hook.js";
import { plainText } from "../agents/kit/rows.js";
import { decisionOn } from "../approvals/gate.js";
import { liveAgentOf, requestOf } from "../channels/pane.js";
import { sessionIn } from "../channels/pane-session.js";
import { type ApprovalRequest, grantKeyOf, type LiveAgent, shortId } from "../channels/request.js";
import type { Context } from "../core/context.js";
import { tailOf } from "../panes/identity.js";
import type { Inspection } from "../panes/inspect.js";
import { lastProgressMs } from "../panes/timeline.js";
import { loggedCalls, type Session, sessionOfAgent, type TurnEnd, turnEndOf, turnOf } from "../sessions/index.js";
import { birthMarkOf, type ProcessIdentity } from "../system/process-facts.js";
import { errorCode } from "../text/errors.js";
import { redact } from "../text/redact.js";
import { commandKey } from "./command-key.js";
import { failuresAmong, MAX_FAILURES } from "./failures.js";
import type { SeenError, SeenRequest, Sight } from "./model.js";

const FAILURE = /\b(?:fail(?:ed|ing|ures?|s)?|error|exit(?:ed)?(?: with)?(?: code| status)? [1-9])\b/i;

/** A sight, with what it was made from. */
export interface Observation {
  sight: Sight;
  seen: Inspection;
  request?: ApprovalRequest | undefined;
  turnEnd?: TurnEnd | undefined;
  /** The parts that cost most are used again while this stays the same. */
  basis: string;
}

export interface LookOptions {
  /** It has been sent a task, and has not yet shown work. */
  starting: boolean;
  /** The commands that were approved lately. */
  approved: readonly string[];
  /** Changes with the config. */
  configKey: string;
  last: Observation | undefined;
}

export async function lookAt(seen: Inspection, options: LookOptions, context: Context): Promise<Observation> {
  const { verdict, snapshot, reading } = seen;
  const { starting, configKey, last } = options;
  const request = requestOf(seen);
  const state = request
    ? "blocked"
    : starting && verdict.state === "idle"
      ? "starting"
      : verdict.state === "not_agent"
        ? "unknown"
        : verdict.state;
  const hasEnded = (state === "idle" || state === "error") && !verdict.resolves_itself;
  const situation = shortId(state, seen.agentPid, request?.id, hasEnded && tailOf(seen), verdict.resolves_itself);
  const basis = shortId(
    situation,
    configKey,
    snapshot.log?.updated_ms,
    request?.certainty,
    request?.action.caveat,
    seen.direct?.request?.approver,
  );
  const known = last?.basis === basis ? last : undefined;
  const turnEnd = state === "idle" ? (known?.turnEnd ?? (await turnEndIn(seen, context))) : undefined;
  const send = seen.direct?.onScreen ? undefined : seen.direct?.session.send;
  const sight: Sight = {
    agent: liveAgentOf(seen),
    process: processOf(seen, last?.sight.process),
    takenMs: snapshot.taken_ms ?? context.now(),
    state,
    situation,
    sinceMs: Date.parse(verdict.since ?? "") || context.now(),
    draft: verdict.draft !== undefined && verdict.draft !== "",
    noMessages: typeof send === "object" ? send.refused : reading.inputHidden ? "shows no input box" : undefined,
    progressMs: lastProgressMs(seen),
    request: request && (known?.sight.request ?? (await seenRequest(request, seen, options.approved, context))),
    error: state === "error" ? seenError(seen) : undefined,
    turn: turnEnd && { ended: verdict.ended, openTodos: turnEnd.openTodos.length, progress: turnEnd.progress },
  };
  return { sight, seen, request, turnEnd, basis };
}

function processOf({ agentPid, pane }: Inspection, known: ProcessIdentity | undefined): ProcessIdentity | undefined {
  const pid = agentPid ?? pane.pid;
  return pid === undefined || known?.pid === pid ? known : { pid, birth: birthMarkOf(pid) };
}

async function seenRequest(
  request: ApprovalRequest,
  seen: Inspection,
  approved: readonly string[],
  context: Context,
): Promise<SeenRequest> {
  const { reading, driver, verdict, snapshot, direct } = seen;
  const { id, kind, action, subject, place, certainty, choices } = request;
  // A dialog that is cut off is first expanded, where the agent has a key for that, and is then judged anew.
  const expands = reading.dialog?.truncated && driver?.keys.expand;
  const key = action.kind === "command" ? commandKey(subject) : undefined;
  const repeats = key && approved.filter((each) => each === key).length >= MAX_FAILURES && snapshot.log;
  const failures = repeats
    ? await fromLog(seen, async (session) => failuresAmong(await callsIn(session, context), key, place), context)
    : undefined;
  const isGuess = reading.evidence.includes("layout") && !reading.dialog?.call;
  const judged: ApprovalRequest = expands ? { ...request, certainty: "screen" } : request;
  const decision = decisionOn(judged, "allow_once", "supervisor", context.config);
  return {
    id,
    kind,
    // The reason may quote the command, and is stored in the agent's record.
    decision: { ...decision, why: redact(decision.why) },
    unanswerable: isGuess ? "is read only by its layout" : undefined,
    ownerOnly:
      direct?.request?.approver === "owner" && !direct.onScreen
        ? "was not approved before it was asked, and now takes only a person's yes"
        : undefined,
    offersOnce: choices.includes("allow_once"),
    resolvesItself: verdict.resolves_itself === true,
    actionKey: grantKeyOf(request),
    whole: certainty !== "partial",
    awaitsLog: reading.dialog?.truncated && !reading.dialog.call && Boolean(snapshot.log ?? snapshot.agent_status),
    command: key
      ? { key, failures, failureOnScreen: FAILURE.test(plainText(snapshot.screen).replaceAll(subject, "")) }
      : undefined,
    limitMenu: reading.dialog?.limitMenu && { option: reading.dialog.limitMenu.wait, resetMs: seenError(seen).resetMs },
  };
}

async function callsIn(session: Session, context: Context): Promise<RecentCall[]> {
  const calls: RecentCall[] = [];
  for await (const { id, action, subject, outcome } of loggedCalls(session, context))
    calls.push({ id, action, subject, outcome });
  return calls;
}

function seenError({ verdict }: Inspection): SeenError {
  return {
    kind: verdict.kind === "rate_limit" ? "limit" : verdict.transient ? "server" : "other",
    retrying: verdict.resolves_itself === true,
    resetWords: verdict.resets_at,
    resetMs: verdict.resets_at_time ? Date.parse(verdict.resets_at_time) : undefined,
  };
}

function turnEndIn(seen: Inspection, context: Context): Promise<TurnEnd | undefined> {
  return fromLog(seen, (session) => turnEndOf(session, context), context);
}

/** Whether the log of an agent that has gone ends in a finished turn, with nothing left open. Undefined without a log. */
export async function hadFinished({ agent, session: id }: LiveAgent, context: Context): Promise<boolean | undefined> {
  return unlessUnreadable(context, async () => {
    const session = id ? await sessionOfAgent({ agent, session: id }, context) : undefined;
    if (!session) return undefined;
    return (
      (await turnOf(session, context))?.ended === "finished" &&
      (await turnEndOf(session, context)).openTodos.length === 0
    );
  });
}

function fromLog<T>(
  seen: Inspection,
  read: (session: Session) => Promise<T>,
  context: Context,
): Promise<T | undefined> {
  return unlessUnreadable(context, async () => {
    const session = seen.snapshot.log && (await sessionIn(seen, context));
    return session && read(session);
  });
}

/** A log that cannot be read is one witness less. */
async function unlessUnreadable<T>(context: Context, read: () => Promise<T>): Promise<T | undefined> {
  try {
    return await read();
  } catch (error) {
    context.signal.throwIfAborted();
    if (errorCode(error)) return undefined;
    throw error;
  }
}
