import { z } from "zod";
import { defineTool } from "../src/core/tool.js";
import { paneTarget } from "../src/panes/arguments.js";
import { nudge } from "../src/panes/nudge/index.js";
import { MAX_TEXT_CHARS } from "../src/panes/nudge/safe-text.js";
import { renderVerdict } from "../src/panes/render.js";
import { paneContext } from "../src/workflows/caller.js";

const label = z.string().min(1).max(2000);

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
    "Answer a sibling agent's dialog or send it a message, then confirm what happened. Give one of option, text, command, keys. Refuses text into a dialog or over a draft, and what the owner's policy forbids.",
  input: {
    pane: paneTarget,
    option: z
      .union([label, z.array(label).min(1).max(30)])
      .optional()
      .describe("Label, or allow_once, deny, dismiss; a list for multi-select"),
    answer: z.string().max(10_000).optional().describe("Own words for a dialog's text field, or a message after deny"),
    dialog_id: z.string().max(100).optional().describe("From check_pane; needed for any dialog"),
    text: z.string().max(MAX_TEXT_CHARS).optional().describe("Message to submit; queued if it is working"),
    command: z.string().max(10_000).optional().describe("Slash command, e.g. /compact"),
    keys: z.string().max(1000).optional().describe("Raw keys, e.g. 'Down Enter'"),
    interrupt: z.boolean().optional().describe("Stop the running turn, before any text"),
    reason: z.string().max(2000).optional().describe("Why; for the audit log"),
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
  async run(request, context) {
    return nudge(request, paneContext(context));
  },
  render({ outcome, chosen, note, verdict }, view) {
    const choice = chosen?.length ? `Chose ${chosen.map((name) => JSON.stringify(name)).join(", ")}.` : "";
    const lead = [OUTCOMES[outcome], choice, note].filter(Boolean).join(" ");
    if (!verdict) return `${lead}\nThe pane has closed.`;
    // The agent may not have drawn its spinner yet, and a second message would be the wrong next step.
    if (verdict.state === "idle" && outcome === "submitted")
      return `${lead}\nTo wait for the turn's end: ${view.suggest("watch_panes", { panes: [verdict.pane] })}`;
    return `${lead}\n${renderVerdict(verdict, view)}`;
  },
});
