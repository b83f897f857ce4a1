import type { Agent } from "../agent.js";
import { commandAndArgs } from "../kit/registration.js";
import { DAEMON, serversFile } from "./places.js";

export const cline: Agent = {
  id: "cline",
  title: "Cline",
  program: "cline",
  testedVersion: "3.0.76",
  process: {
    otherNames: [".cline"],
    headless: /(?:^| )(?:--json|--acp|-z|--zen|--cline-hub-daemon) |^(?:connect|hub|hook|schedule) /,
    sharedDaemon: DAEMON,
  },
  controlFiles: [".cline/**", ".clineignore", ".clinerules/hooks/**", "cline_mcp_settings.json"],
  bypassFlags: ["--yolo"],
  clientName: "@cline/",

  // Its `mcp add` takes the server's --config for its own, even after "--", and writes to the wrong place.
  registration: {
    files: (host) => [serversFile(host)],
    table: "mcpServers",
    // An entry that `mcp add` wrote holds its command under `transport`.
    launchFields: (command) => ({ ...commandAndArgs(command), transport: undefined }),
  },

  recording: async () => (await import("./recording.js")).recording,
  approvals: async () => (await import("./approvals.js")).approvals,
  launch: async () => (await import("./launch.js")).launcher,

  screen: async () => (await import("./screen/index.js")).screen,

  logs: async () => (await import("./logs/index.js")).logs,
};
