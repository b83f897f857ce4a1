import { KEY } from "../recipe.js";

export default {
  package: "cline",
  program: "cline/bin/cline",
  ready: /❯ (?:What can I do for you|Ask anything)[\s\S]*Auto-approve/,
  shell: (command) => ({ tool: "run_commands", args: { commands: [command] } }),
  configure: ({ url }) => ({
    env: { COLORTERM: "truecolor", CLINE_NO_AUTO_UPDATE: "1" },
    args: ["--auto-approve", "false"],
    files: {
      ".cline/data/settings/providers.json": {
        version: 1,
        lastUsedProvider: "openai-compatible",
        providers: {
          "openai-compatible": {
            settings: { provider: "openai-compatible", apiKey: KEY, model: "coder", baseUrl: `${url}/v1` },
            updatedAt: "2026-01-01T00:00:00.000Z",
            tokenSource: "manual",
          },
        },
      },
      ".cline/data/settings/cli-notices.json": {
        shown: { "cline-cli-cline-pass-intro": true, "cline-cli-desktop-launch": true },
      },
    },
  }),
  // No setting approves single tools.
  asksBeforeTools: true,
};
