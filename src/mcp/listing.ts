import type { Tool as ListedTool } from "@modelcontextprotocol/sdk/types.js";
import { inputSchemaOf } from "../input-schema.js";
import type { Tool } from "../tool.js";

/** A tool as `tools/list` gives it. A read-only server calls no model, so nothing leaves the machine. */
export function listed(tool: Tool, readOnly: boolean): ListedTool {
  const openWorldHint = !readOnly && (tool.openWorld ?? false);
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: inputSchemaOf(tool) as ListedTool["inputSchema"],
    annotations:
      tool.effect === "read"
        ? { readOnlyHint: true, openWorldHint }
        : { readOnlyHint: false, destructiveHint: tool.effect === "destructive", openWorldHint },
  };
}
