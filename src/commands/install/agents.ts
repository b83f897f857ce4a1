import path from "node:path";
import type { Host } from "../../context.js";

export const SERVER_NAME = "watchmate";

/** How one agent keeps its MCP servers. */
export interface AgentHost {
  name: "claude" | "codex" | "gemini" | "opencode";
  /** The version that the live suite runs. */
  testedVersion: string;
  /** The user's config files that may hold the registration. */
  files: (host: Host) => string[];
  /** The table of servers in such a file. */
  table: string;
  /** The fields of a registration that say what to run. */
  launchFields: (command: readonly string[]) => Record<string, unknown>;
  addArguments: (command: readonly string[]) => string[];
  /** Absent where the agent has no such command. */
  removeArguments?: readonly string[];
}

const commandAndArgs: AgentHost["launchFields"] = ([command, ...args]) => ({ command, args });

export const agentHosts: readonly AgentHost[] = [
  {
    name: "claude",
    testedVersion: "2.1.358",
    files: ({ env, home }) => [path.join(env.CLAUDE_CONFIG_DIR || home, ".claude.json")],
    table: "mcpServers",
    launchFields: commandAndArgs,
    addArguments: (command) => ["mcp", "add", "--scope", "user", SERVER_NAME, "--", ...command],
    removeArguments: ["mcp", "remove", "--scope", "user", SERVER_NAME],
  },
  {
    name: "codex",
    testedVersion: "0.177.3",
    files: ({ env, home }) => [path.join(env.CODEX_HOME || path.join(home, ".codex"), "config.toml")],
    table: "mcp_servers",
    launchFields: commandAndArgs,
    addArguments: (command) => ["mcp", "add", SERVER_NAME, "--", ...command],
    removeArguments: ["mcp", "remove", SERVER_NAME],
  },
  {
    name: "gemini",
    testedVersion: "0.72.0",
    files: ({ env, home }) => [path.join(env.GEMINI_CLI_HOME || home, ".gemini", "settings.json")],
    table: "mcpServers",
    launchFields: commandAndArgs,
    addArguments: ([program = "", ...args]) => ["mcp", "add", "--scope", "user", SERVER_NAME, program, "--", ...args],
    removeArguments: ["mcp", "remove", "--scope", "user", SERVER_NAME],
  },
  {
    name: "opencode",
    testedVersion: "1.19.5",
    files: ({ env, home }) =>
      ["opencode.jsonc", "opencode.json", "config.json"].map((file) =>
        path.join(env.XDG_CONFIG_HOME || path.join(home, ".config"), "opencode", file),
      ),
    table: "mcp",
    launchFields: (command) => ({ command }),
    addArguments: (command) => ["mcp", "add", SERVER_NAME, "--", ...command],
  },
];
