// The owner's answers from the page. Each holds only for what the page showed.
import { nudge } from "../approvals/nudge.js";
import { answer, type NewAnswer } from "../clarifications/answer.js";
import type { InboxItem } from "../inbox/items.js";
import type { PaneContext } from "../panes/context.js";
import { survey } from "../panes/find.js";
import { paneKey } from "../panes/multiplexers/multiplexer.js";
import { programsIn } from "../panes/processes/foreground.js";
import { mirrorPending } from "../supervisor/requests.js";
import { refusal, WatchmateError } from "../text/errors.js";
import {
  approveItem,
  denyItem,
  type ItemAnswer,
  optionToApprove,
  replyToItem,
  stillAsking,
  waitingItem,
} from "../workflows/answer-item.js";
import { answererOf } from "../workflows/asker.js";
import { idlePaneOf } from "../workflows/pane-questions.js";
import { audited } from "./audited.js";
import { answerKindOf, contentIdOf, pendingFor } from "./board.js";

interface Shown {
  id: string;
  content_id: string;
}

export type Receipt = Pick<ItemAnswer, "outcome" | "note">;

export async function approve(shown: Shown & { lasting?: boolean | undefined }, context: PaneContext) {
  const item = await itemAsShown(shown, "approve", context);
  const option = item.kept ? undefined : optionToApprove((await stillAsking(item, context)).verdict);
  if (option?.effect === "allow_always" && !shown.lasting)
    throw refusal("lasting", `"${option.label}" would hold for more than this once.`, "Read the item again.");
  return receipt(await approveItem(item.id, context));
}

export async function deny(shown: Shown & { message?: string | undefined }, context: PaneContext) {
  const item = await itemAsShown(shown, undefined, context);
  return receipt(await denyItem(item.id, shown.message, "owner", context));
}

export async function reply(shown: Shown & { answers: string[] }, context: PaneContext) {
  const item = await itemAsShown(shown, "reply", context);
  return receipt(await replyToItem(item.id, shown.answers, context));
}

export async function clarify(shown: Shown & { responses: NewAnswer[] }, context: PaneContext): Promise<Receipt> {
  const { id, clarification } = await itemAsShown(shown, "clarify", context);
  const given = { request_id: clarification?.requestId ?? "", responses: shown.responses };
  const who = { answered_by: "the owner, from the web page", answerer: await answererOf(context) };
  const request = await audited(
    { request: { item: id, ...given }, outcome: "answered" },
    () => answer({ ...given, ...who, resume_signal: true }, context),
    context,
  );
  await mirrorPending(context);
  const idle = await idlePaneOf(request, context);
  return { outcome: "answered", note: idle && "The agent is idle. Send it a message, so that it collects the answer." };
}

/** Without `allow_shell`, nothing is typed into a shell, also if the agent ends at this moment. */
export async function message({ key, text }: { key: string; text: string }, context: PaneContext): Promise<Receipt> {
  const { panes, processes } = await survey(context, { withoutMultiplexer: true });
  const pane = panes.find((each) => paneKey(each) === key);
  const program = pane && programsIn(pane, processes, context).program;
  if (!pane || !(program?.role === "agent" || program?.relays))
    throw new WatchmateError("not_found", "That agent has ended, so nothing was sent.", "");
  return receipt(await nudge({ pane: pane.id, text }, context, { by: "owner" }));
}

async function itemAsShown(
  { id, content_id }: Shown,
  kind: ReturnType<typeof answerKindOf> | undefined,
  context: PaneContext,
): Promise<InboxItem> {
  const item = waitingItem(id, context);
  if (contentIdOf(item, (await pendingFor([item], context)).get(id)) !== content_id)
    throw refusal("stale_dialog", `item ${id} has changed, or was answered elsewhere.`, "Read it again.");
  if (kind && kind !== answerKindOf(item)) throw refusal("usage", `item ${id} takes no such answer.`, "");
  return item;
}

function receipt({ outcome, note }: ItemAnswer): Receipt {
  return { outcome, note };
}
