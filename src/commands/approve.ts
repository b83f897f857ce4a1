import { decisionOn } from "../approvals/gate.js";
import { nudge } from "../approvals/nudge.js";
import { requirePerson } from "../approvals/person.js";
import { paneContext } from "../channels/context.js";
import { requestOf } from "../channels/pane.js";
import type { Context } from "../core/context.js";
import { forDisplay, type Style } from "../core/tool.js";
import { findItem, type InboxItem } from "../inbox/items.js";
import { whoIs } from "../inbox/summary.js";
import type { PaneContext } from "../panes/context.js";
import { type Inspection, inspectPane } from "../panes/inspect.js";
import { headline } from "../panes/render.js";
import { refusal, WatchmateError } from "../text/errors.js";
import { mapStrings, redact } from "../text/redact.js";
import { approveItem, type ItemAnswer, optionToApprove, stillAsking, waitingItem } from "../workflows/answer-item.js";
import { confirms } from "./confirm.js";
import type { Invocation } from "./invocation.js";

/** What a person reads before they say yes. */
interface Proposal {
  lines: (string | false | undefined)[];
  question: string;
  approve(): Promise<ItemAnswer>;
}

/** Shows a request's whole action to the person at this terminal, and approves it once if they say so. */
export async function approve(invocation: Invocation, target: string): Promise<void> {
  const result = await approveAtTerminal(target, invocation, await invocation.context());
  const data = mapStrings(result ?? { outcome: "declined" }, redact);
  invocation.print({ data, text: () => describeApproval(result) });
  if (result?.outcome !== "answered" && result?.outcome !== "granted") process.exitCode = 1;
}

export function describeApproval(result: ItemAnswer | undefined): string {
  if (!result) return "Not approved; nothing was sent.";
  const { outcome, chosen, note } = result;
  const lead = { answered: `Approved: ${chosen?.join(", ")}.`, granted: "Approved for one try." }[outcome as string];
  return forDisplay(redact([lead, note].filter(Boolean).join(" ") || outcome));
}

/** `target` is an item or a pane. Undefined when the person declines. The policy does not bind them, so no agent may be typing. */
export async function approveAtTerminal(
  target: string,
  { view }: Invocation,
  given: Context,
): Promise<ItemAnswer | undefined> {
  const context = paneContext(given);
  const needsPerson = (): Promise<void> =>
    requirePerson("approve past the policy", `watchmate approve ${target}`, context);
  await needsPerson();
  const { lines, question, approve } = await proposalFor(target, view.style, context);
  process.stdout.write(`${lines.filter((line) => typeof line === "string").join("\n")}\n`);
  if (!(await confirms(`${question} Type yes to approve: `, context.signal))) return undefined;
  // The yes itself may have been typed by an agent.
  await needsPerson();
  return approve();
}

async function proposalFor(target: string, style: Style, context: PaneContext): Promise<Proposal> {
  if (!findItem(target, context)) return forDialog(await inspectPane(target, context), style, context);
  const item = waitingItem(target, context);
  if (!item.request)
    throw refusal("usage", `item ${target} asks for no approval.`, `To dismiss it: watchmate deny ${target}`);
  const shown =
    item.kind === "set_aside" ? forSetAside(item, style) : forDialog(await stillAsking(item, context), style, context);
  return { ...shown, approve: () => approveItem(target, context) };
}

function forSetAside(item: InboxItem, style: Style): Omit<Proposal, "approve"> {
  const { from, subject, request, why } = forDisplay(item);
  const risk = request?.risk === "high" ? style.red(`high: it ${request.riskReason}`) : request?.risk;
  return {
    lines: [
      `${from ? whoIs(from) : "An agent"} asked for this, and it was set aside: it ${why}.`,
      "",
      style.bold(subject),
      request?.detail && `\n${request.detail}`,
      "",
      `In ${from?.cwd}. Risk ${risk}.`,
    ],
    question: "Let it pass once?",
  };
}

function forDialog(seen: Inspection, style: Style, context: PaneContext): Proposal {
  const verdict = forDisplay(mapStrings(seen.verdict, redact));
  const [request, option] = [requestOf(seen), optionToApprove(seen.verdict)];
  if (!verdict.dialog || !request || !option) {
    const shows = verdict.dialog ? "a dialog that offers no approval" : `no dialog; it is ${verdict.state}`;
    throw new WatchmateError("no_dialog", `${verdict.pane} shows ${shows}.`, "Look at it with capture_pane.");
  }
  const { id, subject, detail, risk, risk_reason, truncated } = verdict.dialog;
  const decision = decisionOn(request, option.effect, "caller", context.config);
  return {
    lines: [
      headline(verdict, style),
      "",
      style.bold(subject),
      detail && `\n${detail}`,
      "",
      `In ${forDisplay(request.place.cwd)}. Risk ${risk === "high" ? style.red(`high: it ${risk_reason}`) : risk}.`,
      truncated && style.red("A part of it cannot be read here. Look at the pane before you approve."),
      option.effect === "allow_always" && style.red("This is not known to hold for this once only."),
      decision.then !== "approve" && `An agent may not approve it, by ${decision.rule}.`,
    ],
    question: `Choose ${JSON.stringify(forDisplay(redact(option.label)))}?`,
    approve: () =>
      nudge({ pane: seen.pane.id, option: option.label, dialog_id: id }, context, {
        by: "owner",
        requestId: request.id,
      }),
  };
}
