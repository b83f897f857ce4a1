import { paneContext } from "../channels/context.js";
import type { Context } from "../core/context.js";
import { forDisplay } from "../core/tool.js";
import { inspectPane } from "../panes/inspect.js";
import { type NudgeResult, nudge } from "../panes/nudge/index.js";
import { headline } from "../panes/render.js";
import type { Verdict } from "../panes/verdict.js";
import { decide } from "../policy/decide.js";
import { WatchmateError } from "../text/errors.js";
import { mapStrings, redact } from "../text/redact.js";
import { runsUnderAgent } from "../workflows/caller.js";
import { confirms } from "./confirm.js";
import type { Invocation } from "./invocation.js";

/** Shows a dialog's whole action to the person at this terminal, and approves it once if they say so. */
export async function approve(invocation: Invocation, target: string): Promise<void> {
  const context = await invocation.context();
  const result = await approveAtTerminal(target, invocation, context);
  const data = mapStrings(result ?? { outcome: "declined" }, redact);
  invocation.print({ data, text: () => describeApproval(result) });
  if (result?.outcome !== "answered") process.exitCode = 1;
}

export function describeApproval(result: NudgeResult | undefined): string {
  if (!result) return "Not approved; nothing was sent.";
  return forDisplay(
    redact(result.outcome === "answered" ? `Approved: ${result.chosen?.join(", ")}.` : (result.note ?? result.outcome)),
  );
}

/** Undefined when the person declines. The policy does not bind them, so this is refused wherever an agent could be the one typing. */
export async function approveAtTerminal(
  target: string,
  { view }: Invocation,
  context: Context,
): Promise<NudgeResult | undefined> {
  if (!process.stdin.isTTY || !process.stdout.isTTY || (await runsUnderAgent(context))) {
    throw new WatchmateError(
      "needs_person",
      "Only a person at a terminal can approve past the policy, and not from inside an agent.",
      `Run \`watchmate approve ${target}\` in a terminal of your own.`,
    );
  }
  const panes = paneContext(context);
  const { verdict: raw, judgement } = await inspectPane(target, panes);
  const verdict = forDisplay(mapStrings(raw, redact));
  const option = optionToApprove(raw);
  if (!verdict.dialog || !judgement || !option) {
    const shows = verdict.dialog ? "a dialog that offers no approval" : `no dialog; it is ${verdict.state}`;
    throw new WatchmateError("no_dialog", `${verdict.pane} shows ${shows}.`, "Look at it with capture_pane.");
  }
  const { style } = view;
  const { subject, detail, risk, risk_reason, truncated } = verdict.dialog;
  const ruling = decide({ effect: option.effect, ...judgement, truncated }, context.config);
  const lines = [
    headline(verdict, style),
    "",
    style.bold(subject),
    detail && `\n${detail}`,
    "",
    `In ${forDisplay(judgement.place.cwd)}. Risk ${risk === "high" ? style.red(`high: it ${risk_reason}`) : risk}.`,
    truncated && style.red("A part of it cannot be read here. Look at the pane before you approve."),
    option.effect === "allow_always" && style.red("This is not known to hold for this once only."),
    ruling.then !== "approve" && `An agent may not approve it, by ${ruling.rule}.`,
  ];
  process.stdout.write(`${lines.filter((line) => typeof line === "string").join("\n")}\n`);
  if (
    !(await confirms(
      `Choose ${JSON.stringify(forDisplay(redact(option.label)))}? Type yes to approve: `,
      context.signal,
    ))
  )
    return undefined;
  return nudge({ pane: verdict.pane, option: option.label, dialog_id: verdict.dialog.id, by: "owner" }, panes);
}

/** The approval for this once, or else the first that there is, as in a dialog on trust. */
function optionToApprove({ dialog }: Verdict): NonNullable<Verdict["dialog"]>["options"][number] | undefined {
  const options = dialog?.options ?? [];
  return (
    options.find(({ effect }) => effect === "allow_once") ?? options.find(({ effect }) => effect === "allow_always")
  );
}
