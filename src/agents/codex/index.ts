import path from "node:path";
import type { Agent } from "../agent.js";
import { commandAndArgs } from "../kit/registration.js";
import { daemonSocket } from "./daemon/socket.js";

export const codex: Agent = {
  id: "codex",
  title: "Codex",
  program: "codex",
  testedVersion: "0.177.3",
  process: {
    installPath: /@openai\/codex(?:$|[@/])|(?:^|\/)codex-(?:x86_64|aarch64)-[\w-]+$/,
    headless: /^(?:exec|e|app-server|mcp-server|review) /,
    folderFlags: ["-C", "--cd"],
    sharedDaemon: /codex\S* .*app-server/,
    leavesDaemon: /^(?:--no-daemon$|-c|--config)/,
  },
  controlFiles: [".codex/**"],
  asksToLeaveSandbox: true,
  bypassFlags: ["--dangerously-bypass-approvals-and-sandbox", "--yolo", "danger-full-access"],
  clientName: "codex",
  sessionVariables: /^CODEX_(?:THREAD_ID|SESSION_ID|SANDBOX|CI$)/,

  registration: {
    files: ({ env, home }) => [path.join(env.CODEX_HOME || path.join(home, ".codex"), "config.toml")],
    table: "mcp_servers",
    launchFields: commandAndArgs,
    addArguments: (name, command) => ["mcp", "add", name, "--", ...command],
    removeArguments: (name) => ["mcp", "remove", name],
  },

  recording: async () => (await import("./recording.js")).recording,
  backend: async () => (await import("./backend.js")).backend,
  approvals: async () => (await import("./approvals.js")).approvals,
  launch: async () => (await import("./launch.js")).launcher,

  direct: { sign: daemonSocket, load: async () => (await import("./daemon/index.js")).runningSessions },

  screen: async () => (await import("./screen/index.js")).screen,

  logs: async () => (await import("./logs/index.js")).logs,
};
