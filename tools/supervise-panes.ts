import * as z from "zod";
import { DEFAULT_WAIT_SECONDS, waitSeconds } from "../src/core/arguments.js";
import { renderFitting } from "../src/core/budget.js";
import { defineTool, type View } from "../src/core/tool.js";
import { sessionFilter } from "../src/panes/arguments.js";
import { renderVerdict } from "../src/panes/render.js";
import { tally } from "../src/supervisor/report.js";
import { lastWait } from "../src/workflows/events/wait.js";
import { type Supervision, superviseFor } from "../src/workflows/supervise/wait.js";

const MAX_DETAILED = 2;
const MAX_ACTIONS = 20;

export const supervisePanes = defineTool({
  name: "supervise_panes",
  effect: "destructive",
  openWorld: true,
  description:
    "Look after the other agents: approve routine dialogs once, apply the owner's rules, resume after limits and server errors. Returns only what needs judgement. Call again with the cursor.",
  input: {
    filter: sessionFilter,
    cursor: z.string().max(100).optional(),
    wait_seconds: waitSeconds.describe("Default 45"),
    dry_run: z.boolean().optional().describe("Send nothing"),
    away: z.boolean().optional().describe("The owner is away: set aside what needs them"),
  },
  command: {
    name: "supervise",
    examples: ["supervise", "supervise --away", "supervise --dry-run", "supervise --filter '^api' --json"],
  },
  async run({ filter, cursor, wait_seconds = DEFAULT_WAIT_SECONDS, dry_run, away }, context) {
    const result = await superviseFor(
      { filter, cursor, seconds: wait_seconds, dryRun: dry_run === true, away: away === true },
      context,
    );
    Object.assign(lastWait(context), { tool: "supervise_panes", args: { filter, dry_run, cursor: result.cursor } });
    return { ...result, request: { filter, dry_run } };
  },
  render({ needs, done, counts, all_done, cursor, request }, view) {
    const states = Object.entries(counts).map(([state, count]) => `${count} ${state}`);
    const notable = done
      .filter(({ did }) => request.dry_run || did === "waits" || did === "failed" || did === "set_aside")
      .slice(0, MAX_ACTIONS);
    return renderFitting(needs, view.maxChars, (shown, omitted) =>
      [
        ...shown.map((need) => renderNeed(need, needs.length <= MAX_DETAILED, view)),
        omitted > 0 && `${omitted} more need attention: ${view.suggest("scan_panes")}`,
        needs.length === 0 && "Nothing new needs judgement.",
        `${tally(done, request.dry_run === true)} ${states.length > 0 ? `Now: ${states.join(", ")}.` : "No agent's pane is there."}`,
        ...notable.map(({ did, summary }) => `- ${did}: ${summary}`),
        `${all_done ? "All are done, so there is nothing to wait for. After giving them more work" : "To go on"}: ${view.suggest("supervise_panes", { ...request, cursor })}`,
      ]
        .filter(Boolean)
        .join("\n"),
    );
  },
});

function renderNeed(
  { need, summary, verdict, resume }: Supervision["needs"][number],
  detailed: boolean,
  view: View,
): string {
  if (resume) return `${summary}: ${view.suggest("start_agent", resume)}`;
  if (need === "question") return `${summary}; in full: ${view.suggest("list_clarifications")}`;
  if (!verdict) return summary;
  if (verdict.kind === "rate_limit")
    return `${summary}. To hand its work to another agent: ${view.suggest("start_agent", { agent: "AGENT", take_over: verdict.pane })}`;
  if (need === "stalled")
    return `${summary}. To stop it: ${view.suggest("nudge_pane", { pane: verdict.pane, interrupt: true })}`;
  return detailed && verdict.dialog
    ? `${summary}\n${renderVerdict(verdict, view)}\n`
    : `${summary}. More: ${view.suggest("check_pane", { pane: verdict.pane })}`;
}
