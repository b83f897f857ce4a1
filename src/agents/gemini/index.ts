import path from "node:path";
import type { Host } from "../../core/context.js";
import type { Agent } from "../agent.js";
import { settingsRegistration } from "../kit/genai/command-line.js";

const settingsFile = ({ env, home }: Pick<Host, "env" | "home">): string =>
  path.join(env.GEMINI_CLI_HOME || home, ".gemini", "settings.json");

export const gemini: Agent = {
  id: "gemini",
  title: "Gemini CLI",
  program: "gemini",
  testedVersion: "0.72.0",
  process: { installPath: /@google\/gemini-cli(?:$|[@/])/, headless: /(?:^| )(?:-p|--prompt) / },
  controlFiles: [".gemini/**", ".geminiignore"],
  bypassFlags: ["--yolo", "--approval-mode=yolo"],
  ambiguousBypassFlags: ["-y", "yolo"],
  clientName: "gemini",
  sessionVariables: /^GEMINI_CLI(?:$|_IDE)/,

  registration: settingsRegistration((host) => [settingsFile(host)]),

  recording: async () => (await import("./recording.js")).recording,
  backend: async () => (await import("./backend.js")).backend,
  approvals: async () => (await import("./approvals.js")).approvals,
  launch: async () =>
    (await import("../kit/genai/launch.js")).launcherWith({
      folderVariables: ["GEMINI_CLI_HOME"],
      userFile: settingsFile,
      projectFolder: ".gemini",
      keys: ["general", "defaultApprovalMode"],
    }),

  screen: async () => (await import("./screen/index.js")).screen,

  logs: async () => (await import("./logs/index.js")).logs,
};
