import type { JsonSchema } from "./input-schema.js";
import type { Tool } from "./tool.js";

/** A tool without its code: the source of `tools/list`, of the flags and of the reference. */
export interface ToolSummary extends Pick<Tool, "name" | "effect" | "openWorld" | "description" | "command"> {
  group: string;
  input: JsonSchema;
}

export function summarizeTool(tool: Tool, group: string): ToolSummary {
  const { name, effect, openWorld, description, command } = tool;
  return { name, group, effect, openWorld, description, command, input: tool.jsonSchema };
}
