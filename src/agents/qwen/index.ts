import path from "node:path";
import type { Host } from "../../core/context.js";
import type { Agent } from "../agent.js";
import { settingsRegistration } from "../kit/genai/command-line.js";

const settingsFile = ({ env, home }: Pick<Host, "env" | "home">): string =>
  path.join(env.QWEN_HOME || path.join(home, ".qwen"), "settings.json");

/** A fork of Gemini CLI that has kept its tools and arguments, but has its own screens and logs. */
export const qwen: Agent = {
  id: "qwen",
  title: "Qwen Code",
  program: "qwen",
  testedVersion: "0.24.4",
  process: {
    installPath: /@qwen-code\/qwen-code(?:$|[@/])/,
    headless: /^(?:mcp|serve|review|update) |(?:^| )(?:-p|--prompt|--acp)[ =]/,
  },
  controlFiles: [".qwen/**", ".qwenignore", ".lsp.json"],
  bypassFlags: ["--yolo", "--approval-mode=yolo"],
  ambiguousBypassFlags: ["-y", "yolo"],
  clientName: "qwen-",
  sessionVariables: /^QWEN_CODE(?:$|_(?:SESSION_ID|PROJECT_DIR|MESSAGING))/,

  registration: settingsRegistration((host) => [settingsFile(host)]),

  recording: async () => (await import("./recording.js")).recording,
  approvals: async () => (await import("../kit/tool-approvals.js")).allowList(settingsFile),
  launch: async () =>
    (await import("../kit/genai/launch.js")).launcherWith({
      folderVariables: ["QWEN_HOME", "QWEN_RUNTIME_DIR"],
      userFile: settingsFile,
      projectFolder: ".qwen",
      keys: ["tools", "approvalMode"],
    }),

  screen: async () => (await import("./screen/index.js")).screen,

  logs: async () => (await import("./logs/index.js")).logs,
};
