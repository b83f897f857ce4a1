import type { Agent } from "../agent.js";
import { partsNamed } from "../opencode/family.js";

/** A fork of OpenCode, with the same screens, keys, logs and settings. */
export const kilo: Agent = {
  id: "kilo",
  title: "Kilo",
  program: "kilo",
  testedVersion: "7.7.7",
  process: {
    otherNames: ["kilocode", ".kilo"],
    installPath: /@kilocode\/cli(?:$|[@/-])/,
    headless: /^(?:run|serve|acp|daemon|remote) /,
  },
  controlFiles: [
    "kilo.json",
    "kilo.jsonc",
    ".kilo/**",
    ".kilocode/**",
    ".kilocodemodes",
    ".kilocodeignore",
    ".config/kilo/**",
  ],
  ambiguousBypassFlags: ["--auto"],
  clientName: "kilo",
  sessionVariables: /^KILO(?:$|_PID)/,

  ...partsNamed({ name: "kilo", titleStart: "Kilo CLI | ", isOwnRelease: (major) => major >= 7 }),
  recording: async () => (await import("./recording.js")).recording,
};
