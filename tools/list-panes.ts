import { paneContext } from "../src/channels/context.js";
import { renderFitting } from "../src/core/budget.js";
import { defineTool } from "../src/core/tool.js";
import { sessionFilter } from "../src/panes/arguments.js";
import { filterPanes, survey } from "../src/panes/find.js";
import { programsIn } from "../src/panes/processes/foreground.js";
import { NO_PANES } from "../src/panes/render.js";
import { clip, oneLine, plural } from "../src/text/format.js";
import { table } from "../src/text/table.js";

export const listPanes = defineTool({
  name: "list_panes",
  effect: "read",
  description: "List terminal panes with the agent or program in each, its folder and title.",
  input: { filter: sessionFilter },
  command: { name: "list", examples: ["list", "list --filter '^api'"] },
  async run({ filter }, context) {
    const found = await survey(paneContext(context));
    const panes = filterPanes(found.panes, filter).map((pane) => {
      const { program } = programsIn(pane, found.processes, context);
      return {
        pane: pane.id,
        location: pane.location,
        own: pane === found.own || undefined,
        agent: program.role === "agent" ? program.name : "none",
        program: (program.role !== "agent" && program.name) || undefined,
        cwd: pane.cwd,
        title: pane.title.trim() || undefined,
        obstacle: pane.obstacle ?? (pane.unreadable ? "unreadable" : undefined),
      };
    });
    return { panes };
  },
  render({ panes }, { maxChars, suggest }) {
    if (panes.length === 0) return NO_PANES;
    const cells = panes.map(({ pane, own, location, agent, program, obstacle, cwd, title }) => [
      own ? `${pane} (you)` : pane,
      clip(location, 40),
      agent === "none" ? (program ?? "") : agent,
      obstacle ?? "",
      clip(oneLine(cwd ?? ""), 60),
      title ? JSON.stringify(clip(title, 60)) : "",
    ]);
    return renderFitting(cells, maxChars, (rows, omitted) =>
      [
        `${plural(panes.length, "pane")}, ${panes.filter(({ agent }) => agent !== "none").length} with an agent.`,
        table(["PANE", "WHERE", "RUNS", "INPUT", "FOLDER", "TITLE"], rows),
        ...(omitted > 0 ? [`${omitted} more; narrow with filter.`] : []),
        `For their states: ${suggest("scan_panes")}`,
      ].join("\n"),
    );
  },
});
