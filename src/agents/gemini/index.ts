import path from "node:path";
import type { Agent } from "../agent.js";
import { launch, settingsRegistration } from "../kit/genai/command-line.js";

export const gemini: Agent = {
  id: "gemini",
  title: "Gemini CLI",
  program: "gemini",
  testedVersion: "0.72.0",
  process: { installPath: /@google\/gemini-cli(?:$|[@/])/, headless: /(?:^| )(?:-p|--prompt) / },
  controlFiles: [".gemini/**"],
  bypassFlags: ["--yolo", "--approval-mode=yolo"],
  ambiguousBypassFlags: ["-y", "yolo"],
  clientName: "gemini",

  registration: settingsRegistration(({ env, home }) => [
    path.join(env.GEMINI_CLI_HOME || home, ".gemini", "settings.json"),
  ]),

  recording: async () => (await import("./recording.js")).recording,
  backend: async () => (await import("./backend.js")).backend,
  approvals: async () => (await import("./approvals.js")).approvals,
  launch,

  screen: async () => (await import("./screen/index.js")).screen,

  logs: async () => (await import("./logs/index.js")).logs,
};
