import { z } from "zod";
import { STATES } from "../../src/panes/agents/reading.js";
import { inspectPanes } from "../../src/panes/inspect.js";
import { table } from "../../src/support/table.js";
import { clip, plural } from "../../src/support/text.js";
import { defineTool } from "../../src/tool.js";
import { sessionFilter } from "./arguments.js";
import { fitRows, NO_PANES, stateLabel, summary } from "./render-verdict.js";

export const scanPanes = defineTool({
  name: "scan_panes",
  effect: "read",
  description: "Give the state of every pane at once, those that need attention first. Start here.",
  input: { filter: sessionFilter, states: z.array(z.enum(STATES)).optional() },
  command: { name: "scan", examples: ["scan", "scan --filter '^api' --states blocked,error"] },
  async run({ filter, states }, context) {
    const verdicts = (await inspectPanes(filter, context)).map(({ verdict }) => verdict);
    const counts = STATES.map(
      (state) => [state, verdicts.filter((verdict) => verdict.state === state).length] as const,
    );
    return {
      counts: Object.fromEntries(counts.filter(([, count]) => count > 0)),
      panes: verdicts.filter(({ state }) => !states?.length || states.includes(state)),
    };
  },
  render({ counts, panes }, { maxChars, style, suggest }) {
    const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
    if (total === 0) return NO_PANES;
    const cells = panes.map((verdict) => [
      verdict.own ? `${verdict.pane} (you)` : verdict.pane,
      clip(verdict.location ?? "", 40),
      verdict.program ?? verdict.agent,
      stateLabel(verdict, style),
      summary(verdict),
    ]);
    const { rows, omitted } = fitRows(cells, maxChars);
    const urgent = panes.find(
      ({ own, state, resolves_itself }) => !own && !resolves_itself && (state === "blocked" || state === "error"),
    );
    return [
      `${plural(total, "pane")}: ${Object.entries(counts)
        .map(([state, count]) => `${count} ${state}`)
        .join(", ")}.`,
      rows.length > 0 ? table(["PANE", "WHERE", "RUNS", "STATE", "DETAIL"], rows) : "None is in the states asked for.",
      omitted > 0 && `${omitted} more, none more urgent; narrow with filter or states.`,
      urgent
        ? `Next: ${suggest("check_pane", { pane: urgent.pane })}`
        : counts.working && `To wait: ${suggest("watch_panes")}`,
    ]
      .filter(Boolean)
      .join("\n");
  },
});
