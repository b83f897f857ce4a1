import path from "node:path";
import type { Agent } from "../agent.js";
import { commandAndArgs } from "../kit/registration.js";

// pi asks before no tool unless an extension makes it, so it has neither `approvals` nor a bypass flag.
export const pi: Agent = {
  id: "pi",
  title: "pi",
  program: "pi",
  testedVersion: "1.10.0",
  process: {
    // The fork oh-my-pi has a package of the same name, and is another agent.
    installPath: /(?<!@oh-my-pi)\/pi-coding-agent(?:$|[@/])/,
    headless: /(?:^| )(?:-p|--print|--mode[ =](?:json|rpc)) /,
  },
  controlFiles: [".pi/**"],
  clientName: /^pi$/,
  sessionVariables: /^PI_SESSION_/,

  registration: {
    files: ({ env, home }) => [path.join(env.PI_CODING_AGENT_DIR || path.join(home, ".pi", "agent"), "mcp.json")],
    table: "mcpServers",
    launchFields: commandAndArgs,
    // With the default exposure the model is not shown the tools, and must look for them from a script.
    addArguments: (name, command) => ["mcp", "add", name, "--exposure", "direct", "--", ...command],
    removeArguments: (name) => ["mcp", "remove", name],
  },

  recording: async () => (await import("./recording.js")).recording,
  launch: async () => (await import("./launch.js")).launcher,

  screen: async () => (await import("./screen/index.js")).screen,

  logs: async () => (await import("./logs/index.js")).logs,
};
