import * as z from "zod";
import { nudge } from "../src/approvals/nudge.js";
import { paneContext } from "../src/channels/context.js";
import { waitSeconds } from "../src/core/arguments.js";
import { defineTool } from "../src/core/tool.js";
import { paneTarget } from "../src/panes/arguments.js";
import { MAX_TEXT_CHARS } from "../src/panes/nudge/safe-text.js";
import { renderVerdict, waitHint } from "../src/panes/render.js";
import { WatchmateError } from "../src/text/errors.js";
import { awaitReply, renderAwaited } from "../src/workflows/delegate/reply.js";
import { waitAfter } from "../src/workflows/events/wait.js";

const labels = z.array(z.string().min(1).max(2000)).min(1).max(30);

const OUTCOMES = {
  submitted: "Submitted.",
  queued: "Queued behind the running turn.",
  answered: "Answered.",
  sent: "Sent.",
  unconfirmed: "Unconfirmed.",
};

export const nudgePane = defineTool({
  name: "nudge_pane",
  effect: "destructive",
  openWorld: true,
  description:
    "Answer a sibling agent's dialog or send it a message, then confirm what happened. Give one of option, text, command, keys, interrupt. Refuses text into a dialog or over a draft, and what the owner's policy forbids.",
  input: {
    pane: paneTarget,
    option: z.string().min(1).max(2000).optional().describe("Label, or allow_once, deny, dismiss"),
    options: labels.optional().describe("Labels, for multi-select"),
    answer: z.string().max(10_000).optional().describe("Own words for a dialog's text field, or a message after deny"),
    dialog_id: z.string().max(100).optional().describe("From check_pane; needed for any dialog"),
    text: z.string().max(MAX_TEXT_CHARS).optional().describe("Message to submit; queued if it is working"),
    command: z.string().max(10_000).optional().describe("Slash command, e.g. /compact"),
    keys: z.string().max(1000).optional().describe("Raw keys, e.g. 'Down Enter'"),
    interrupt: z.boolean().optional().describe("Stop the running turn, before any text"),
    reason: z.string().max(2000).optional().describe("Why; for the audit log"),
    wait_seconds: waitSeconds.describe("Wait for the reply, or the next dialog"),
    allow_shell: z.boolean().optional().describe("Permit a pane that is not an agent"),
  },
  command: {
    name: "nudge",
    positional: ["pane"],
    examples: [
      "nudge %3 --option allow_once --dialog-id 4f0c2a91be",
      "nudge %3 --text 'Now run the tests'",
      "nudge %5 --keys 'y Enter' --allow-shell",
    ],
  },
  async run({ option, options, wait_seconds = 0, ...request }, given) {
    if (option !== undefined && options)
      throw new WatchmateError("usage", "option and options both name a choice.", "Give one of them.");
    const context = paneContext(given);
    const result = await nudge({ ...request, option: options ?? option }, context);
    const pane = result.verdict?.pane;
    const waits = pane && wait_seconds > 0 && result.outcome !== "unconfirmed" && result.verdict?.agent !== "none";
    const awaited = waits ? await awaitReply(pane, wait_seconds, context) : undefined;
    return { ...result, waited: undefined, ...awaited, wait_with: waitAfter(pane, context) };
  },
  render(data, view) {
    const { outcome, chosen, note, verdict, waited, wait_with } = data;
    const choice = chosen?.length ? `Chose ${chosen.map((name) => JSON.stringify(name)).join(", ")}.` : "";
    const lead = [OUTCOMES[outcome], choice, note].filter(Boolean).join(" ");
    if (waited) return `${lead}\n${renderAwaited({ ...data, waited }, lead.length, view)}`;
    if (!verdict) return `${lead}\nThe pane has closed.`;
    const wait = wait_with.args ? view.suggest(wait_with.tool, wait_with.args) : waitHint(view);
    // The agent may not have drawn its spinner yet, and a second message would be the wrong next step.
    if (verdict.state === "idle" && outcome === "submitted") return `${lead}\nTo wait for the turn's end: ${wait}`;
    return `${lead}\n${renderVerdict(verdict, view, wait)}`;
  },
});
