// Carries out what `step` has decided. Every answer and message goes through the gate.
import { type Authority, type NudgeResult, nudge } from "../approvals/nudge.js";
import { isSameAgent } from "../channels/request.js";
import { changeItem, closeItem, type InboxContext, type InboxItem, openItems, readItems } from "../inbox/items.js";
import { quoted, whoIs } from "../inbox/summary.js";
import type { PaneContext } from "../panes/context.js";
import { isPersonAt } from "../panes/person-at.js";
import { errorCode, toWatchmateError } from "../text/errors.js";
import type { AgentEvent, SupervisorTask } from "./model.js";
import { itemFor } from "./posting.js";
import type { SupervisorAction } from "./report.js";
import type { Observation } from "./sight.js";

type Done = Extract<AgentEvent, { type: "done" }>;
type TaskContext = PaneContext & InboxContext;

/** The agent has moved on, or someone else came first. */
const OVERTAKEN = new Set(["no_dialog", "stale_dialog", "dialog_open", "not_found", "excluded"]);
/** Why the gate said no, in words that complete "it ...". */
const REFUSALS: Record<string, string> = {
  policy: "did not pass when it was judged in full",
  checkpoint: "cannot be undone, since no checkpoint could be saved",
};
const NOT_CLOSED = "was answered, but has not reacted";

/** Gives how the task went, and what is to be said of it. It throws only when the call is cancelled. */
export async function carryOut(
  task: SupervisorTask,
  look: Observation,
  context: TaskContext,
): Promise<{ event: Done; action?: SupervisorAction | undefined }> {
  const ended = (rest: Omit<Done, "type" | "task">): Done => ({ type: "done", task, ...rest });
  try {
    const speaks = task.do !== "approve" && task.do !== "deny";
    if (speaks && (await isPersonAt(look.seen.pane, context))) return { event: ended({ outcome: "postponed" }) };
    const { outcome, note, message_unsent } = await send(task, look, context);
    // A dialog that was only expanded is a new request.
    if (outcome === "sent") return { event: ended({ outcome: "postponed" }) };
    const isSure = outcome !== "unconfirmed";
    const action = actionOf(task, look);
    return {
      event: ended({ outcome: isSure ? "done" : "unconfirmed", why: NOT_CLOSED, messageUnsent: message_unsent }),
      action: isSure && !message_unsent ? action : { ...action, summary: `${action.summary}. ${note}` },
    };
  } catch (error) {
    context.signal.throwIfAborted();
    const code = errorCode(error) ?? "";
    if (OVERTAKEN.has(code)) return { event: ended({ outcome: "postponed" }) };
    if (code === "already_answered") return { event: ended({ outcome: "failed", why: NOT_CLOSED }) };
    const { message } = toWatchmateError(error);
    const why = `${REFUSALS[code] ?? "could not be reached"}: ${quoted(message, 300)}`;
    return { event: ended({ outcome: code in REFUSALS ? "refused" : "failed", why }) };
  }
}

function send(task: SupervisorTask, look: Observation, context: TaskContext): Promise<NudgeResult> {
  const pane = look.sight.agent.pane;
  const answer = (option: string, message?: string, more: Authority = {}): Promise<NudgeResult> =>
    nudge({ pane, option, answer: message, dialog_id: look.seen.verdict.dialog?.id }, context, {
      by: "supervisor",
      requestId: look.request?.id,
      ...more,
    });
  const tell = (text: string, purpose: Authority["purpose"]): Promise<NudgeResult> =>
    nudge({ pane, text }, context, { by: "supervisor", purpose });
  switch (task.do) {
    case "approve":
      if (!task.grantId) return answer("allow_once");
      return useGrant(task.grantId, () => answer("allow_once", undefined, { granted: true }), context);
    case "deny":
      return answer("deny", task.message);
    case "set_aside":
      return setAside(
        task.why,
        look,
        () => answer("deny", task.message, { purpose: "set_aside", why: task.why }),
        context,
      );
    case "close_menu":
      return answer(task.option, undefined, { purpose: "limit" });
    case "resume":
      return tell(task.message, task.after);
    case "explain":
      return tell(task.message, "denial");
    case "urge":
      return keepQuestion(look, context).then(() => tell(task.message, "keep_going"));
    case "tell_grant":
      return tellGrant(task.grantId, () => tell(task.message, "grant"), context);
  }
}

/** The item is written first, so that no crash can leave an action denied and forgotten. */
async function setAside(why: string, look: Observation, deny: () => Promise<NudgeResult>, context: TaskContext) {
  const { agent, request } = look.sight;
  const draft = itemFor({ id: request?.id ?? "", kind: "set_aside", why }, { agent }, look);
  const same = readItems(context).find(
    (item) =>
      item.kind === "set_aside" && isSameAgent(item.from, agent) && item.request?.actionKey === request?.actionKey,
  );
  const { id } = same ?? draft;
  let before: InboxItem | undefined;
  await openItems.update(id, context, (item) => {
    before = item;
    const timesSetAside = (item?.timesSetAside ?? 0) + 1;
    return { openedAt: new Date(context.now()).toISOString(), ...item, ...draft, id, kept: true, timesSetAside };
  });
  return deny().catch(async (error: unknown) => {
    await openItems.update(id, context, () => before);
    throw error;
  });
}

/** The yes is spent before it is used, so that it can never hold twice. It comes back if nothing was sent. */
async function useGrant(id: string, approve: () => Promise<NudgeResult>, context: TaskContext): Promise<NudgeResult> {
  const spent = await closeItem(id, "owner", context, ({ grant }) => grant !== undefined);
  if (!spent) return { outcome: "sent", verdict: undefined };
  return approve().catch(async (error: unknown) => {
    if (errorCode(error) !== "tmux") await openItems.update(id, context, () => ({ ...spent, closed: undefined }));
    throw error;
  });
}

async function tellGrant(id: string, tell: () => Promise<NudgeResult>, context: TaskContext): Promise<NudgeResult> {
  const result = await tell();
  await changeItem(id, context, (item) => ({ ...item, grant: item.grant && { ...item.grant, told: true } }));
  return result;
}

/** The question with which a turn ended stays in the inbox while the agent goes on with the rest. */
async function keepQuestion({ sight }: Observation, context: TaskContext): Promise<void> {
  const asked = readItems(context).filter(({ kind, from }) => kind === "asked" && from?.key === sight.agent.key);
  for (const { id } of asked) await changeItem(id, context, (item) => ({ ...item, kept: true }));
}

export function actionOf(task: SupervisorTask, { sight, request, seen }: Observation): SupervisorAction {
  const action = (did: SupervisorAction["did"], what: string): SupervisorAction => ({
    did,
    pane: sight.agent.pane,
    summary: `${whoIs(sight.agent)}: ${what}`,
  });
  const subject = quoted(request?.subject);
  switch (task.do) {
    case "approve":
      return action("approved", `${subject} (${task.rule ?? "routine"})`);
    case "deny":
      return action("denied", `${subject} (${task.rule})`);
    case "set_aside":
      return action("set_aside", `${subject} (it ${task.why})`);
    case "close_menu":
      return action("waits", `chose ${quoted(task.option)}`);
    case "resume":
      return action("resumed", `after ${quoted(seen.verdict.error, 80)}`);
    default:
      return action(
        "told",
        { urge: "to go on with its todos", explain: "why it was denied", tell_grant: "of the owner's yes" }[task.do],
      );
  }
}
