// The agent is about to ask. A yes from here overrides the user's own rules, so the hook only carries others' answers.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { DirectAnswer } from "../../agents/kit/direct.js";
import type { HookEvent } from "../../agents/kit/hook.js";
import { callDigest, hookRequests, hookSessions, noteHookRun } from "../../channels/hook.js";
import { readItems } from "../../inbox/items.js";
import { isOwnerAway, runningSupervisors } from "../../store/presence.js";
import { birthMarkOf, isSameProcess } from "../../system/process-facts.js";
import { type HookRun, standingOf } from "./run.js";

type AskingEvent = Extract<HookEvent, { type: "asking" }>;

const POLL_MS = 100;
const LOG_EVERY_POLLS = 10;
/** How long a dialog is kept back for an answer that a supervisor is about to give. */
const DELAY_MS = 10_000;

export async function passOnAnswer(event: AskingEvent, run: HookRun): Promise<unknown> {
  const { caller, dialog } = event;
  const { context, agent } = run;
  const { excluded, supervisors } = await standingOf(run);
  if (excluded) return undefined;
  noteHookRun(caller, undefined, context);
  const ids = supervisors.map(([id]) => id);
  const isSupervised = (): boolean => ids.some((id) => runningSupervisors(context).has(id));
  const isAnswerNear =
    supervisors.some(([, presence]) => isOwnerAway(presence, context)) ||
    readItems(context).some(({ grant, from }) => grant && from?.session === caller.session);
  if (dialog !== "shown" && (!isSupervised() || (dialog === "delayed" && !isAnswerNear))) return undefined;

  for (const [key, { process }] of hookRequests.readAll(context))
    if (!isSameProcess(process)) hookRequests.write(key, undefined, context);
  const judged = hookSessions
    .read(caller.session, context)
    ?.judged.findLast(({ digest }) => digest === callDigest(event.call));
  const key = randomUUID();
  const call = { ...event.call, id: key, caveat: event.call.caveat ?? judged?.caveat };
  const { session, cwd, pid } = caller;
  const own = { pid: process.pid, birth: birthMarkOf(process.pid) };
  hookRequests.write(
    key,
    { process: own, agent, caller: { session, cwd, pid }, call, hidden: dialog !== "shown", openedMs: context.now() },
    context,
  );
  // A No at the keyboard ends the hook.
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"])
    process.once(signal, () => {
      hookRequests.write(key, undefined, context);
      process.exit(0);
    });

  const endMs = performance.now() + (dialog === "delayed" ? DELAY_MS : Number.POSITIVE_INFINITY);
  const isOver = watchForEnd(event, judged?.id, run);
  for (let polls = 0; !hookRequests.read(key, context)?.reply && performance.now() < endMs; polls++) {
    const isSlowTurn = polls % LOG_EVERY_POLLS === 0;
    if (isOver(isSlowTurn) || !hookRequests.read(key, context) || (dialog !== "shown" && isSlowTurn && !isSupervised()))
      break;
    await sleep(POLL_MS);
  }
  let answer: DirectAnswer | undefined;
  await hookRequests.update(key, context, (request) => {
    answer = request?.reply;
    return undefined;
  });
  return answer && event.reply(answer);
}

/** A Yes at the keyboard does not end the hook. The agent's status and its log tell of that, and its process of its end. */
function watchForEnd(
  { caller, dialog }: AskingEvent,
  callId: string | undefined,
  { hook, context }: HookRun,
): (withLog: boolean) => boolean {
  const agent = caller.pid === undefined ? undefined : { pid: caller.pid, birth: birthMarkOf(caller.pid) };
  const open = hook.recentCalls(caller).filter(({ outcome }) => !outcome);
  const watched = callId ?? (open.length === 1 ? open[0]?.id : undefined);
  let wasShown = false;
  return (withLog) => {
    const shows = dialog === "shown" ? hook.showsDialog(caller, context) : undefined;
    if (wasShown && shows === false) return true;
    wasShown ||= shows === true;
    if (!withLog) return false;
    return (
      (agent?.birth !== undefined && !isSameProcess(agent)) ||
      hook.recentCalls(caller).some(({ id, outcome }) => id === watched && outcome)
    );
  };
}
