import { inspectPane } from "../../src/panes/inspect.js";
import { defineTool } from "../../src/tool.js";
import { paneTarget } from "./arguments.js";
import { renderVerdict } from "./render-verdict.js";

export const checkPane = defineTool({
  name: "check_pane",
  effect: "read",
  description:
    "Tell whether the agent in a pane is working, idle, blocked or in error. A dialog comes with its subject, risk, options and id.",
  input: { pane: paneTarget },
  command: { name: "check", positional: ["pane"], examples: ["check %3", "check api:0.1 --json"] },
  run: async ({ pane }, context) => (await inspectPane(pane, context)).verdict,
  render: renderVerdict,
});
