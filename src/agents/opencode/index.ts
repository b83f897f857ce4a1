import path from "node:path";
import type { Agent, Registration } from "../agent.js";

const configFiles: Registration["files"] = ({ env, home }) =>
  ["opencode.jsonc", "opencode.json", "config.json"].map((file) =>
    path.join(env.XDG_CONFIG_HOME || path.join(home, ".config"), "opencode", file),
  );

export const opencode: Agent = {
  id: "opencode",
  title: "OpenCode",
  program: "opencode",
  testedVersion: "1.19.5",
  process: {
    installPath: /(?:^|\/)opencode-ai(?:$|[@/])|(?:^|\/)\.opencode$/,
    headless: /^(?:run|serve|web|acp) /,
  },
  controlFiles: ["opencode.json", "opencode.jsonc", ".opencode/**", ".config/opencode/**"],
  clientName: "opencode",

  registration: {
    files: configFiles,
    table: "mcp",
    launchFields: (command) => ({ command }),
    addArguments: (name, command) => ["mcp", "add", name, "--", ...command],
  },

  recording: async () => (await import("./recording.js")).recording,
  backend: async () => (await import("./backend.js")).backend,
  approvals: async () => (await import("./approvals.js")).permissionTable(configFiles),
  launch: ({ prompt, session }) => [
    ...(session ? ["--session", session] : []),
    ...(prompt ? [`--prompt=${prompt}`] : []),
  ],

  screen: async () => (await import("./screen/index.js")).screen,

  logs: async () => (await import("./logs/index.js")).logs,
};
