import path from "node:path";
import type { Agent } from "../agent.js";
import { commandAndArgs } from "../kit/registration.js";
import { dataFolder } from "./folders.js";

// Cline 3.0.76 approves every tool or asks before each, and takes no list of approved ones. So it has no `approvals`.
export const cline: Agent = {
  id: "cline",
  title: "Cline",
  program: "cline",
  testedVersion: "3.0.76",
  process: {
    otherNames: [".cline"],
    headless: /(?:^| )(?:--json|--acp|-z|--zen|--cline-hub-daemon) |^(?:connect|hub|hook|schedule) /,
    sharedDaemon: /\s--cline-hub-daemon\b/,
  },
  controlFiles: [".cline/**", ".clinerules/hooks/**", "cline_mcp_settings.json"],
  bypassFlags: ["--yolo"],
  clientName: "@cline/",

  // Its `mcp add` takes the server's --config for its own, even after "--", and writes to the wrong place.
  registration: {
    files: (host) => [
      host.env.CLINE_MCP_SETTINGS_PATH || path.join(dataFolder(host), "settings", "cline_mcp_settings.json"),
    ],
    table: "mcpServers",
    // An entry that `mcp add` wrote holds its command under `transport`.
    launchFields: (command) => ({ ...commandAndArgs(command), transport: undefined }),
  },

  recording: async () => (await import("./recording.js")).recording,
  // Unless it is told otherwise, it approves everything. It finds its flags after "--" too, hence the space.
  launch: ({ prompt, session }) => [
    ...["--tui", "--auto-approve", "false"],
    ...(session ? ["--id", session] : []),
    ...(prompt ? ["--", prompt.replace(/^-/, " -")] : []),
  ],
  resumesWithoutPrompt: true,

  screen: async () => (await import("./screen/index.js")).screen,

  logs: async () => (await import("./logs/index.js")).logs,
};
