import type { Command } from "commander";
import { toolGroups } from "../../tools/index.js";
import { catalog } from "../catalog.js";
import type { ToolSummary } from "../core/tool-summary.js";
import { WatchmateError } from "../text/errors.js";
import { action, withExamples } from "./invocation.js";

export function addServeCommand(program: Command): void {
  const command = program
    .command("serve")
    .description("Run the MCP server on stdio.")
    .option("--read-only", "offer only the tools that change nothing, and call no model")
    .option(
      "--tools <names>",
      `offer only these groups (${Object.keys(toolGroups).join(", ")}) or tools, comma-separated`,
    );
  withExamples(command, ["serve", "serve --read-only --tools panes,sessions"]);
  action(command, async ({ host }) => {
    const chosen = chooseTools(command.opts<{ tools?: string }>().tools);
    const { serve } = await import("../mcp/server.js");
    await serve(host, host.readOnly ? chosen.filter(({ effect }) => effect === "read") : chosen);
  });
}

function chooseTools(list: string | undefined): readonly ToolSummary[] {
  if (list === undefined) return catalog;
  const chosen = list.split(",").flatMap((entry) => {
    const name = entry.trim();
    const found = catalog.filter((tool) => tool.group === name || tool.name === name);
    if (found.length > 0) return found;
    throw new WatchmateError(
      "usage",
      `--tools names "${name}", which is no group or tool.`,
      `The groups are ${Object.keys(toolGroups).join(", ")}.`,
    );
  });
  return catalog.filter((tool) => chosen.includes(tool));
}
