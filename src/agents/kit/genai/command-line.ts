// The arguments that Gemini CLI and its forks take alike.
import type { Registration } from "../../agent.js";
import { commandAndArgs } from "../registration.js";

export function settingsRegistration(files: Registration["files"]): Registration {
  return {
    files,
    table: "mcpServers",
    launchFields: commandAndArgs,
    addArguments: (name, [program = "", ...args]) => ["mcp", "add", "--scope", "user", name, program, "--", ...args],
    removeArguments: (name) => ["mcp", "remove", "--scope", "user", name],
  };
}
