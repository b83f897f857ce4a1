import type { Command } from "commander";
import { toolGroups, tools } from "../../tools/index.js";
import { WatchmateError } from "../support/errors.js";
import type { Tool } from "../tool.js";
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

function chooseTools(list: string | undefined): readonly Tool[] {
  if (list === undefined) return tools;
  const chosen = list.split(",").flatMap((entry) => {
    const name = entry.trim();
    const found = Object.hasOwn(toolGroups, name) ? toolGroups[name] : tools.filter((tool) => tool.name === name);
    if (found?.length) return found;
    throw new WatchmateError(
      "usage",
      `--tools names "${name}", which is no group or tool.`,
      `The groups are ${Object.keys(toolGroups).join(", ")}.`,
    );
  });
  return tools.filter((tool) => chosen.includes(tool));
}
