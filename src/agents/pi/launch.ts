import type { Launcher } from "../kit/launcher.js";

export const launcher: Launcher = {
  // An argument that starts with "@" names a file, even after "--".
  arguments: ({ prompt, session }) => [
    ...(session ? ["--session", session] : []),
    ...(prompt ? ["--", prompt.replace(/^@/, " @")] : []),
  ],
  folderVariables: ["PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR"],
  asking: async () => ({ asks: false, because: "it has no approvals of its own" }),
};
