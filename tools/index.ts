import { WatchmateError } from "../src/support/errors.js";
import type { Tool } from "../src/tool.js";
import { castTools } from "./casts/index.js";
import { clarificationTools } from "./clarifications/index.js";
import { paneTools } from "./panes/index.js";
import { sessionTools } from "./sessions/index.js";

/** Every tool, in the order in which it is listed, under the names that `serve --tools` takes. */
export const toolGroups: Readonly<Record<string, readonly Tool[]>> = {
  panes: paneTools,
  casts: castTools,
  sessions: sessionTools,
  clarifications: clarificationTools,
};

export const tools: readonly Tool[] = Object.values(toolGroups).flat();

export function findTool(name: string, among: readonly Tool[] = tools): Tool {
  const tool = among.find((candidate) => candidate.name === name);
  if (tool) return tool;
  throw new WatchmateError(
    "usage",
    `There is no tool ${name} here.`,
    `Use one of: ${among.map((each) => each.name).join(", ")}.`,
  );
}
