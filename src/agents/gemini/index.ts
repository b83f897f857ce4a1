import path from "node:path";
import type { Agent } from "../agent.js";
import { commandAndArgs } from "../kit/registration.js";

export const gemini: Agent = {
  id: "gemini",
  title: "Gemini CLI",
  program: "gemini",
  testedVersion: "0.72.0",
  process: { installPath: /@google\/gemini-cli(?:$|[@/])/, headless: /(?:^| )(?:-p|--prompt) / },
  controlFiles: [".gemini/**"],
  bypassFlags: ["--yolo", "--approval-mode=yolo"],
  clientName: "gemini",

  registration: {
    files: ({ env, home }) => [path.join(env.GEMINI_CLI_HOME || home, ".gemini", "settings.json")],
    table: "mcpServers",
    launchFields: commandAndArgs,
    addArguments: (name, [program = "", ...args]) => ["mcp", "add", "--scope", "user", name, program, "--", ...args],
    removeArguments: (name) => ["mcp", "remove", "--scope", "user", name],
  },

  recording: async () => (await import("./recording.js")).recording,
  backend: async () => (await import("./backend.js")).backend,
  approvals: async () => (await import("./approvals.js")).approvals,
  launch: ({ prompt, session }) => [
    ...(session ? ["--resume", session] : []),
    ...(prompt ? [`--prompt-interactive=${prompt}`] : []),
  ],

  screen: async () => (await import("./screen/index.js")).screen,

  logs: async () => (await import("./logs/index.js")).logs,
};
