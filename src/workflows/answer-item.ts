// Answers an item of the inbox. Whoever calls this has established who is answering.
import { type NudgeResult, nudge } from "../approvals/nudge.js";
import { AuditTrail } from "../approvals/trail.js";
import { liveAgentOf, requestOf } from "../channels/pane.js";
import { actionKeyOf, grantKeyOf, isSameAgent } from "../channels/request.js";
import { isExcludedName } from "../core/config/exclusions.js";
import { changeItem, closeItem, findItem, type InboxItem } from "../inbox/items.js";
import type { PaneContext } from "../panes/context.js";
import { survey } from "../panes/find.js";
import { type Inspection, inspect } from "../panes/inspect.js";
import { paneKey } from "../panes/multiplexers/multiplexer.js";
import type { NudgeRequest } from "../panes/nudge/request.js";
import type { Verdict } from "../panes/verdict.js";
import type { Actor } from "../store/answers.js";
import { noteOwnerAnswer, runningSupervisors } from "../store/presence.js";
import { grantMessage, refusalMessage } from "../supervisor/messages.js";
import { refusal, WatchmateError } from "../text/errors.js";
import { localTime } from "../text/format.js";

export interface ItemAnswer {
  /** `granted` is a yes that the agent has still to use. */
  outcome: NudgeResult["outcome"] | "granted" | "dismissed";
  chosen?: string[] | undefined;
  note?: string | undefined;
  verdict?: Verdict | undefined;
}

const CLOSERS = {
  owner: "by the owner",
  supervisor: "by a supervisor",
  caller: "by an agent or a script",
  elsewhere: "elsewhere",
};

/** An item that still waits. Otherwise the error says what became of it. */
export function waitingItem(id: string, context: PaneContext): InboxItem {
  const item = findItem(id, context);
  const next = "`watchmate inbox` shows what waits now.";
  if (!item || item.from?.names.some((name) => isExcludedName(name, context)))
    throw new WatchmateError("not_found", `There is no item ${JSON.stringify(id)} in the inbox.`, next);
  const { closed, grant } = item;
  if (closed)
    throw refusal(
      "closed",
      `item ${id} was settled ${CLOSERS[closed.by]} at ${localTime(Date.parse(closed.at))}.`,
      next,
    );
  if (grant)
    throw refusal(
      "closed",
      `item ${id} was approved at ${localTime(grant.atMs)}, and the agent has yet to use that.`,
      next,
    );
  return item;
}

/** The owner's yes to what the item shows, for this once. */
export async function approveItem(id: string, context: PaneContext): Promise<ItemAnswer> {
  const item = waitingItem(id, context);
  if (!item.request) throw refusal("usage", `item ${id} asks for no approval.`, `To dismiss it: watchmate deny ${id}`);
  if (item.kind === "set_aside") return grant(item, context);
  const seen = await stillAsking(item, context);
  const option = optionToApprove(seen.verdict);
  if (!option) throw refusal("no_dialog", `item ${id} offers no approval.`, "Answer it with one of its options.");
  return answerDialog(seen, { option: option.label }, "owner", context);
}

/** Denies a request, with a message for the agent if one is given. Any other item is dismissed. */
export async function denyItem(
  id: string,
  message: string | undefined,
  by: Actor,
  context: PaneContext,
): Promise<ItemAnswer> {
  const found = findItem(id, context);
  // A yes that has not been used can be taken back.
  const item = found?.grant && !found.closed ? found : waitingItem(id, context);
  if (item.kind === "question")
    throw refusal("usage", `item ${id} is a question.`, `Answer it: watchmate answer ${item.clarification?.requestId}`);
  if (item.request && !item.kept) return denyDialog(await stillAsking(item, context), message, by, context);
  if (by !== "owner" && !context.config.policy.deny)
    throw refusal("policy", "the owner's policy.deny does not allow a denial.", "Tell the human.");
  await (item.kept ? closeItem(id, by, context) : changeItem(id, context, (open) => ({ ...open, dismissed: true })));
  await logDecision(item, "deny", by, context);
  if (by === "owner") await noteOwnerAnswer(context);
  const text = message && (item.kind === "set_aside" ? refusalMessage(item.subject, message, by === "owner") : message);
  const unsent = text && (await tell(item, text, by, context));
  return {
    outcome: "dismissed",
    note: unsent ? `The agent was not told: ${unsent}` : text && "The agent has been told.",
  };
}

export function denyDialog(
  seen: Inspection,
  message: string | undefined,
  by: Actor,
  context: PaneContext,
): Promise<ItemAnswer> {
  const refuses = seen.verdict.dialog?.options.some(({ effect }) => effect === "deny");
  return answerDialog(seen, { option: refuses ? "deny" : "dismiss", answer: message }, by, context);
}

/** The owner's answer to a question: one of its options, or their own words. A dialog of several questions takes one for each. */
export async function replyToItem(id: string, answers: readonly string[], context: PaneContext): Promise<ItemAnswer> {
  const item = waitingItem(id, context);
  const words = answers.join(item.request?.kind === "question" && item.subject.includes("\n") ? "\n" : " ");
  if (item.request?.kind === "question") {
    const areOptions = answers.every((answer) => item.request?.options?.includes(answer));
    const answer = areOptions ? { option: [...answers] } : { answer: words };
    return answerDialog(await stillAsking(item, context), answer, "owner", context);
  }
  const result = await nudge({ pane: (await agentOf(item, context)).pane.id, text: words }, context, { by: "owner" });
  if (item.kind === "asked" && result.outcome !== "unconfirmed") await closeItem(id, "owner", context);
  await noteOwnerAnswer(context);
  return result;
}

/** The approval for this once, or else the first that there is, as in a dialog on trust. */
export function optionToApprove({ dialog }: Verdict): NonNullable<Verdict["dialog"]>["options"][number] | undefined {
  const options = dialog?.options ?? [];
  return (
    options.find(({ effect }) => effect === "allow_once") ?? options.find(({ effect }) => effect === "allow_always")
  );
}

/** The agent of an item, if it still waits for exactly that. */
export async function stillAsking(item: InboxItem, context: PaneContext): Promise<Inspection> {
  const seen = await agentOf(item, context);
  const request = requestOf(seen);
  if (request?.id === item.id && actionKeyOf(request) === item.request?.actionKey) return seen;
  throw refusal(
    "stale_dialog",
    `${seen.pane.id} no longer waits for item ${item.id}: it has changed, or was answered elsewhere.`,
    "`watchmate inbox` shows what waits now.",
  );
}

async function agentOf({ id, from }: InboxItem, context: PaneContext): Promise<Inspection> {
  const found = await survey(context, { withoutMultiplexer: true });
  const [seen] = await inspect(
    found.panes.filter((pane) => paneKey(pane) === from?.key),
    found,
    context,
  );
  if (seen?.program.role === "agent" && isSameAgent(from, liveAgentOf(seen))) return seen;
  throw new WatchmateError("not_found", `The agent of item ${id} has ended, or is out of sight.`, "");
}

async function answerDialog(
  seen: Inspection,
  answer: Pick<NudgeRequest, "option" | "answer">,
  by: Actor,
  context: PaneContext,
): Promise<ItemAnswer> {
  const { pane, verdict } = seen;
  return nudge({ pane: pane.id, dialog_id: verdict.dialog?.id, ...answer }, context, {
    by,
    requestId: requestOf(seen)?.id,
  });
}

async function grant(item: InboxItem, context: PaneContext): Promise<ItemAnswer> {
  const seen = await agentOf(item, context);
  const request = requestOf(seen);
  const option = optionToApprove(seen.verdict);
  if (request && option?.effect === "allow_once" && grantKeyOf(request) === item.request?.actionKey)
    return answerDialog(seen, { option: option.label }, "owner", context);
  const setTold = (told: boolean) => (open: InboxItem) => ({ ...open, grant: { atMs: context.now(), told } });
  await logDecision(item, "allow_once", "owner", context);
  let isFirst = false;
  await changeItem(item.id, context, (open) => {
    isFirst = !open.grant;
    return isFirst ? setTold(true)(open) : open;
  });
  if (!isFirst) waitingItem(item.id, context);
  await noteOwnerAnswer(context);
  const unsent = await tell(item, grantMessage(item.subject), "owner", context);
  if (unsent) await changeItem(item.id, context, setTold(false));
  const notes = [
    unsent ? `The agent has not been told yet: ${unsent}` : "The agent has been told to try again.",
    runningSupervisors(context).size === 0 && "Run `watchmate supervise`, or its next try will wait for you again.",
    !item.request?.whole && "A part of it could not be read, so its next try will be shown to you.",
  ];
  return { outcome: "granted", note: notes.filter(Boolean).join(" ") };
}

/** Gives the reason if the message did not arrive. */
async function tell(item: InboxItem, text: string, by: Actor, context: PaneContext): Promise<string | undefined> {
  try {
    const { outcome, note } = await nudge({ pane: (await agentOf(item, context)).pane.id, text }, context, { by });
    return outcome === "unconfirmed" ? note : undefined;
  } catch (error) {
    if (error instanceof WatchmateError) return error.message;
    throw error;
  }
}

/** A decision on an item whose request is no longer open. */
async function logDecision(item: InboxItem, effect: string, by: Actor, context: PaneContext): Promise<void> {
  const { id, from, subject, request } = item;
  if (!from || !request) return;
  const { pane, key, location, agent, session, cwd } = from;
  const dialog = { id, subject, risk: request.risk };
  const facts = { by, pane, pane_key: key, location, agent, session, cwd, dialog, effect, request: { item: id } };
  await new AuditTrail({ ...facts, purpose: "grant" }, context).close({ outcome: "answered" });
}
