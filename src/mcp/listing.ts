import type { Tool as ListedTool } from "@modelcontextprotocol/sdk/types.js";
import { forHosts } from "../core/input-schema.js";
import type { ToolSummary } from "../core/tool-summary.js";

/** A tool as `tools/list` gives it. A read-only server calls no model, so nothing leaves the machine. */
export function listed(tool: ToolSummary, readOnly: boolean): ListedTool {
  const openWorldHint = !readOnly && (tool.openWorld ?? false);
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: forHosts(tool.input) as ListedTool["inputSchema"],
    annotations:
      tool.effect === "read"
        ? { readOnlyHint: true, openWorldHint }
        : { readOnlyHint: false, destructiveHint: tool.effect === "destructive", openWorldHint },
  };
}
