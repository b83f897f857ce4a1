// The build replaces this module by its value, so that listing the tools loads none of them.
import { toolGroups } from "../tools/index.js";
import { summarizeTool, type ToolSummary } from "./core/tool-summary.js";

export const catalog: readonly ToolSummary[] = await Promise.all(
  Object.entries(toolGroups).flatMap(([group, loaders]) =>
    Object.values(loaders).map(async (load) => summarizeTool(await load(), group)),
  ),
);
