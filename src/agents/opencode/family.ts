import path from "node:path";
import type { Agent, Registration } from "../agent.js";
import type { Naming } from "./naming.js";

/** The parts of the contract that OpenCode and its forks share. */
export function partsNamed(
  naming: Naming,
): Required<Pick<Agent, "registration" | "approvals" | "launch" | "screen" | "logs">> {
  const { name } = naming;
  const files: Registration["files"] = ({ env, home }) =>
    [`${name}.jsonc`, `${name}.json`, "config.json"].map((file) =>
      path.join(env.XDG_CONFIG_HOME || path.join(home, ".config"), name, file),
    );
  return {
    // The `mcp add` of OpenCode 2 writes into the current folder. Both releases read an entry of this form.
    registration: {
      files,
      table: "mcp",
      launchFields: (command) => ({ type: "local", command }),
    },
    approvals: async () => (await import("./approvals.js")).permissionTable(files),
    launch: async () => (await import("./launch.js")).launcherNamed(name, files),
    screen: async () => (await import("./screen/index.js")).screen,
    logs: async () => (await import("./logs/index.js")).logsNamed(naming),
  };
}
