// Answers a request, or sends a message, through the agent's own channel.
import type { DirectAnswer, DirectRequest } from "../agents/kit/direct.js";
import type { Effect, ParsedDialog } from "../agents/kit/screen-reading.js";
import { requestOf } from "../channels/pane.js";
import type { ApprovalRequest } from "../channels/request.js";
import { settledConfig } from "../core/context.js";
import { effectOf } from "../panes/dialog/effect.js";
import { hasMovedOn } from "../panes/identity.js";
import type { Inspection } from "../panes/inspect.js";
import { findOption, noSuchOption } from "../panes/nudge/choose.js";
import { OpenDialog } from "../panes/nudge/open-dialog.js";
import type { PaneControl } from "../panes/nudge/pane-control.js";
import type { NudgeOutcome, NudgeRequest } from "../panes/nudge/request.js";
import { cleanText, safeMessage } from "../panes/nudge/safe-text.js";
import { markTurnStart } from "../panes/watch/turn-mark.js";
import { refusal } from "../text/errors.js";
import { passGate } from "./gate.js";
import { recordAnswer, refuseSecondAnswer, shownAs } from "./once.js";
import type { Sender } from "./pane-guard.js";
import type { AuditTrail } from "./trail.js";

const REACTION_MS = 3000;
const REFUSALS = new Set(["deny", "dismiss", "no", "decline", "reject", "cancel"]);

/** Whether the channel carries this nudge. Where there is a screen too, keys do all that the channel cannot. */
export function goesDirect({ direct, reading }: Inspection, request: NudgeRequest, sender: Sender): boolean {
  if (!direct?.onScreen) return direct !== undefined;
  const [name, ...others] = [request.option ?? []].flat();
  const option =
    reading.dialog && name !== undefined && others.length === 0 ? findOption(name, reading.dialog) : undefined;
  if (!direct.request || !reading.dialog || !option) return false;
  const effect = effectOf(option, reading.dialog);
  if (effect === "allow_once") return request.answer === undefined && mayApprove(direct.request, sender);
  // A refusal that holds for good is a choice that only the screen offers.
  return effect === "deny" && option === findOption("deny", reading.dialog);
}

export async function sendDirect(
  control: PaneControl,
  request: NudgeRequest,
  sender: Sender,
  trail: AuditTrail,
): Promise<NudgeOutcome> {
  const { pane, verdict, direct } = control.now;
  if (verdict.own) throw refusal("own_pane", `${pane.id} is your own session.`, "Name a sibling.");
  if (request.option !== undefined || request.answer !== undefined) return answer(control, request, sender, trail);
  if (request.text === undefined || request.interrupt || !direct)
    throw refusal(
      "no_pane",
      `${pane.id} has no screen, so no key can be pressed there.`,
      "Answer with option, or send text.",
    );
  const { send } = direct.session;
  if (typeof send !== "function")
    throw refusal(
      "no_messages",
      `${pane.id} cannot be sent a message: it ${send.refused}.`,
      "Type it in the agent's own terminal.",
    );
  if (verdict.state === "blocked")
    throw refusal("dialog_open", `${pane.id} waits for ${verdict.waiting_for}.`, "Check it, and answer with option.");
  const text = safeMessage(request.text);
  await trail.intend();
  await markTurnStart(control.now, control.context);
  trail.sent.push("<message>");
  await send(text);
  if (verdict.state === "working") return { outcome: "queued" };
  const asked = control.now;
  const reacts = (now: Inspection): boolean =>
    now.verdict.state !== verdict.state || now.reading.turnId !== asked.reading.turnId;
  if (await control.until(reacts, 2 * REACTION_MS)) return { outcome: "submitted" };
  return { outcome: "unconfirmed", note: "The message was handed over, but no turn was seen to start." };
}

async function answer(
  control: PaneControl,
  nudge: NudgeRequest,
  sender: Sender,
  trail: AuditTrail,
): Promise<NudgeOutcome> {
  const { context, now: asked } = control;
  const { parsed } = new OpenDialog(control, nudge.dialog_id).current;
  const [request, channel] = [requestOf(asked), asked.direct?.request];
  if (!request || !channel) throw refusal("no_dialog", `${asked.pane.id} has no request open.`, "Check it again.");
  const { effect, label, given } = choiceIn(parsed, channel, nudge);
  if (given.effect === "allow" && !mayApprove(channel, sender))
    throw refusal(
      "policy",
      `a yes to ${asked.pane.id} would override the user's own rules in that agent, so only the owner can give it.`,
      `Tell the human, who can run \`watchmate approve ${request.id}\`. Do not work around this.`,
    );
  refuseSecondAnswer(asked, context);
  trail.note({ decides: shownAs(asked) });
  const current = async (): Promise<ApprovalRequest | undefined> => {
    const now = await control.look();
    const open = control.gone ? undefined : now.direct?.request;
    return open?.call.id === channel.call.id && open.approver === channel.approver ? requestOf(now) : undefined;
  };
  const { by, granted } = sender;
  const gateContext = { ...context, settledConfig: () => settledConfig(context) };
  await passGate({ request, effect, label: `"${label}"`, by, granted }, current, trail, gateContext);
  recordAnswer(asked, by, context);
  control.finishRegardless();
  trail.sent.push("<answer>");
  if (!(await channel.answer(given))) {
    trail.sent.pop();
    throw refusal("stale_dialog", `${asked.pane.id} has just been answered elsewhere.`, "Check it again.");
  }
  const closed = (await control.until((now) => hasMovedOn(asked, now), REACTION_MS)) || control.gone;
  if (!closed)
    return { outcome: "unconfirmed", chosen: [label], note: "The agent has the answer, but still shows its dialog." };
  await markTurnStart(asked, context);
  return { outcome: "answered", chosen: [label] };
}

function mayApprove({ approver }: DirectRequest, { by, granted }: Sender): boolean {
  return approver === "anyone" || (approver === "owner" && (by === "owner" || granted === true));
}

function choiceIn(
  dialog: ParsedDialog,
  { call }: DirectRequest,
  { option = [], answer: words }: NudgeRequest,
): { effect: Effect; label: string; given: DirectAnswer } {
  const names = [option].flat();
  const text = words === undefined ? undefined : cleanText(words);
  const chosen = names.map((name) => findOption(name, dialog));
  const [first] = chosen;
  if (first ? effectOf(first, dialog) === "deny" : REFUSALS.has(names[0] ?? ""))
    return { effect: "deny", label: first?.label ?? "dismiss", given: { effect: "deny", message: text } };
  const missing = names[chosen.indexOf(undefined)];
  if (missing !== undefined) throw noSuchOption(missing, dialog);
  const { questions } = call;
  if (!questions) {
    if (!first || names.length > 1 || text !== undefined)
      throw refusal("usage", "this request takes one option, and a message only with a denial.", "Give one label.");
    return { effect: effectOf(first, dialog), label: first.label, given: { effect: "allow" } };
  }
  const picked = chosen.flatMap((each) => (each && !each.field ? [each.label] : []));
  const answers = questions.length > 1 ? (text ?? "").split("\n") : [[...picked, ...(text ? [text] : [])].join(", ")];
  if (answers.length !== questions.length || answers.includes(""))
    throw refusal(
      "needs_answer",
      `it asks ${questions.length === 1 ? "a question" : `${questions.length} questions`}.`,
      "Give an answer to each, on a line of its own.",
    );
  return { effect: "other", label: answers.join("; "), given: { effect: "reply", answers } };
}
