import type { Launcher } from "../kit/launcher.js";

export const launcher: Launcher = {
  // It finds its flags after "--" too, hence the space.
  arguments: ({ prompt, session }) => [
    "--tui",
    ...(session ? ["--id", session] : []),
    ...(prompt ? ["--", prompt.replace(/^-/, " -")] : []),
  ],
  resumesWithoutPrompt: true,
  folderVariables: ["CLINE_DIR", "CLINE_DATA_DIR", "CLINE_MCP_SETTINGS_PATH"],
  // Unless it is told otherwise, Cline 3.0.76 approves everything.
  asking: async () => ({ asks: true, arguments: ["--auto-approve", "false"] }),
};
