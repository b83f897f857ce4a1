import * as z from "zod";
import { paneContext } from "../src/channels/context.js";
import { defineTool } from "../src/core/tool.js";
import { stopAgent as stop } from "../src/workflows/delegate/stop.js";

export const stopAgent = defineTool({
  name: "stop_agent",
  effect: "destructive",
  description: "End an agent that start_agent started.",
  input: {
    pane: z.string().min(1).max(200),
    remove_worktree: z.boolean().optional().describe("Refused if work would be lost"),
  },
  command: { name: "stop", positional: ["pane"], examples: ["stop %3", "stop %3 --remove-worktree"] },
  run: (request, context) => stop(request, paneContext(context)),
  render({ pane, agent, was_running, worktree, worktree_removed, branch, note }) {
    const kept = branch ? `its commits are on the branch ${branch}` : "its branch, which had no commit of its own";
    return [
      was_running ? `Stopped ${agent} in ${pane}.` : `The agent in ${pane} had already ended.`,
      worktree_removed && `Removed ${worktree}${branch ? "; " : " and "}${kept}.`,
      note ?? (worktree && !worktree_removed && `Its worktree ${worktree} is kept, on the branch ${branch}.`),
    ]
      .filter(Boolean)
      .join("\n");
  },
});
