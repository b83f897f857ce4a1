import path from "node:path";
import type { Agent } from "../agent.js";
import { commandAndArgs } from "../kit/registration.js";

export const copilot: Agent = {
  id: "copilot",
  title: "Copilot CLI",
  program: "copilot",
  testedVersion: "1.0.102",
  process: {
    installPath: /@github\/copilot(?:$|[@/]|-(?:linux|darwin))/,
    headless: /^(?:mcp|update|login) |(?:^| )(?:-p|--prompt|--acp)[ =]/,
  },
  controlFiles: [
    ".copilot/**",
    ".github/hooks/**",
    ".github/copilot/**",
    ".github/extensions/**",
    ".github/mcp.json",
    ".github/skills/**",
    ".github/agents/**",
    ".github/lsp.json",
  ],
  bypassFlags: ["--yolo", "--allow-all-tools", "--allow-all-paths", "--allow-all-urls"],
  ambiguousBypassFlags: ["--allow-all"],
  clientName: "copilot-cli",
  sessionVariables: /^COPILOT_(?:CLI$|AGENT_SESSION_ID)/,

  registration: {
    files: ({ env, home }) => [path.join(env.COPILOT_HOME || path.join(home, ".copilot"), "mcp-config.json")],
    table: "mcpServers",
    launchFields: commandAndArgs,
    addArguments: (name, command) => ["mcp", "add", name, "--", ...command],
    removeArguments: (name) => ["mcp", "remove", name],
  },

  recording: async () => (await import("./recording.js")).recording,
  approvals: async () => (await import("./approvals.js")).approvals,
  launch: async () => (await import("./launch.js")).launcher,

  screen: async () => (await import("./screen/index.js")).screen,

  logs: async () => (await import("./logs/index.js")).logs,
};
