import path from "node:path";
import type { Agent } from "../agent.js";
import { commandAndArgs } from "../kit/registration.js";
import { statusFolder } from "./places.js";

export const claude: Agent = {
  id: "claude",
  title: "Claude Code",
  program: "claude",
  testedVersion: "2.1.358",
  process: {
    installPath: /@anthropic-ai\/claude-code(?:$|[@/-])|\/claude\/versions\/[^/]+$/,
    versionedTitle: /^[✳◐◑]/,
    headless: /^(?:mcp|update|doctor) |(?:^| )(?:-p|--print) /,
  },
  controlFiles: [".claude/**", ".claude-plugin/**", ".claude.json", ".mcp.json", ".lsp.json", "managed-settings.json"],
  bypassFlags: ["--dangerously-skip-permissions", "--allow-dangerously-skip-permissions", "bypassPermissions"],
  clientName: "claude-code",
  sessionVariables:
    /^(?:CLAUDECODE$|CLAUDE_P(?:ID$|ROJECT_DIR)|CLAUDE_CODE_(?:SESSION_(?:ID|ATTENDED)|CHILD_SESSION|MESSAGING|ENTRYPOINT|SSE_PORT))/,

  registration: {
    files: ({ env, home }) => [path.join(env.CLAUDE_CONFIG_DIR || home, ".claude.json")],
    table: "mcpServers",
    launchFields: commandAndArgs,
    addArguments: (name, command) => ["mcp", "add", "--scope", "user", name, "--", ...command],
    removeArguments: (name) => ["mcp", "remove", "--scope", "user", name],
  },

  recording: async () => (await import("./recording.js")).recording,
  backend: async () => (await import("./backend.js")).backend,
  approvals: async () => (await import("./approvals.js")).approvals,
  launch: async () => (await import("./launch.js")).launcher,

  direct: { sign: statusFolder, load: async () => (await import("./sessions.js")).runningSessions },
  hook: {
    load: async () => (await import("./hook/index.js")).hook,
    settings: async () => (await import("./hook/settings.js")).hookSettings,
  },

  screen: async () => (await import("./screen/index.js")).screen,

  logs: async () => (await import("./logs/index.js")).logs,
};
