import type { Agent } from "../agent.js";
import { partsNamed } from "./family.js";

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
  ambiguousBypassFlags: ["--auto"],
  clientName: "opencode",
  sessionVariables: /^OPENCODE(?:$|_PID)/,

  ...partsNamed({ name: "opencode", titleStart: "OC | ", isOwnRelease: (major) => major < 7 }),
  recording: async () => (await import("./recording.js")).recording,
  backend: async () => (await import("./backend.js")).backend,
};
