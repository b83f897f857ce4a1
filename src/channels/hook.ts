// How a hook's process and the others meet: the hook posts its request as a record, and waits for a reply in it.
import { setTimeout as sleep } from "node:timers/promises";
import { agentNamed } from "../agents/index.js";
import type { DirectAnswer, DirectCall, DirectRequest, DirectSession } from "../agents/kit/direct.js";
import type { HookCaller, Mailbox } from "../agents/kit/hook.js";
import { runningSupervisors } from "../store/presence.js";
import { Records, type StoreContext } from "../store/records.js";
import { birthMarkOf, isSameProcess, type ProcessIdentity } from "../system/process-facts.js";
import { WatchmateError } from "../text/errors.js";
import { shortId } from "./request.js";

export interface HookRequest {
  /** The hook's own process. */
  process: ProcessIdentity;
  agent: string;
  caller: Pick<HookCaller, "session" | "cwd" | "pid">;
  call: DirectCall;
  hidden: boolean;
  openedMs: number;
  reply?: DirectAnswer | undefined;
}

/** What the hooks of one session leave for each other, and for supervisors. */
export interface HookSession {
  process: ProcessIdentity | undefined;
  mailbox: Mailbox | undefined;
  writtenMs: number;
  /** The last calls that were judged before they ran. */
  judged: JudgedCall[];
}

export interface JudgedCall {
  id: string;
  digest: string;
  /** The id of the supervisor that ran then. */
  supervisor: string;
  /** Why it is not approved unasked, should the agent ask about it all the same. */
  caveat?: string | undefined;
  /** What the hook answered, for that supervisor to report. The subject is redacted. */
  answered?: { did: "approved" | "denied"; subject: string; rule: string } | undefined;
}

export const hookRequests = new Records<HookRequest>("hook-requests", 1);
export const hookSessions = new Records<HookSession>("hook-sessions", 1);

const KEPT_CALLS = 20;
const UNKNOWN_LIFE_MS = 86_400_000;
const TAKEN_MS = 5000;

/** The event that asks does not give the call's id, so a call is known by its content. */
export function callDigest({ tool, subject, files, body, cwd }: DirectCall): string {
  return shortId(tool, subject, files, body, cwd);
}

/** Calls of one session that run side by side may overwrite each other's note, which the screen then has to make up for. */
export function noteHookRun(
  { session, pid, mailbox }: HookCaller,
  judged: JudgedCall | undefined,
  context: StoreContext & { now: () => number },
): void {
  const before = hookSessions.read(session, context);
  if (!before)
    for (const [key, { process, writtenMs }] of hookSessions.readAll(context))
      if (process ? !isSameProcess(process) : context.now() - writtenMs > UNKNOWN_LIFE_MS)
        hookSessions.write(key, undefined, context);
  const process =
    pid === undefined ? undefined : before?.process?.pid === pid ? before.process : { pid, birth: birthMarkOf(pid) };
  const calls = [...(before?.judged ?? []), ...(judged ? [judged] : [])].slice(-KEPT_CALLS);
  hookSessions.write(session, { process, mailbox, writtenMs: context.now(), judged: calls }, context);
}

/** The sessions with what their hooks add: the requests, and the way to send a message. */
export function withHooks(sessions: readonly DirectSession[], context: StoreContext): DirectSession[] {
  const waiting = [...hookRequests.readAll(context)]
    .filter(([, { process, reply }]) => !reply && isSameProcess(process))
    .sort(([, a], [, b]) => a.openedMs - b.openedMs);
  const bySession = new Map(sessions.map((session) => [session.session, session]));
  for (const [key, { agent, caller, call, hidden, openedMs }] of waiting) {
    const send = { refused: "has no pane, and has not said where it takes messages" };
    const known = bySession.get(caller.session) ?? {
      agent,
      ...caller,
      state: "waiting",
      sinceMs: openedMs,
      requests: [],
      send,
    };
    const request: DirectRequest = {
      call,
      hidden,
      approver: "owner",
      answer: (answer) => replyTo(key, answer, context),
    };
    bySession.set(caller.session, { ...known, requests: [...known.requests, request] });
  }
  const supervisors = bySession.size > 0 ? runningSupervisors(context) : undefined;
  return [...bySession.values()].map((session) => {
    const hook = agentNamed(session.agent)?.hook;
    const { mailbox, process, judged = [] } = (hook && hookSessions.read(session.session, context)) ?? {};
    const last = judged.at(-1);
    const send =
      hook && mailbox && process?.pid === session.pid
        ? async (text: string) => (await hook.load()).send(mailbox, text)
        : session.send;
    return { ...session, send, caveat: last && supervisors?.has(last.supervisor) ? last.caveat : session.caveat };
  });
}

async function replyTo(key: string, reply: DirectAnswer, context: StoreContext): Promise<boolean> {
  let isFirst = false;
  const request = await hookRequests.update(key, context, (open) => {
    isFirst = open !== undefined && !open.reply && isSameProcess(open.process);
    return open && isFirst ? { ...open, reply } : open;
  });
  if (!isFirst || !request) return false;
  for (const deadline = performance.now() + TAKEN_MS; performance.now() < deadline; await sleep(25)) {
    if (!hookRequests.read(key, context)) return true;
    if (!isSameProcess(request.process)) return !hookRequests.read(key, context);
  }
  throw new WatchmateError("channel", "The agent's hook did not take the answer.", "Check the agent.");
}
