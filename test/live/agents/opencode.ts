import { KEY } from "../recipe.js";

const OFFLINE = ["MODELS_FETCH", "AUTOUPDATE", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE"];

const BUILD = `${process.platform}-${process.arch}${process.arch === "x64" ? "-baseline" : ""}`;

export default {
  package: "opencode-ai",
  program: `opencode-${BUILD}/bin/opencode`,
  release: (version) =>
    version.startsWith("2.") && { package: "@opencode/cli", program: `@opencode/cli-${BUILD}/bin/opencode` },
  ready: /Ask anything[\s\S]*Coder/,
  configure: ({ url }) => ({
    env: { COLORTERM: "truecolor", ...Object.fromEntries(OFFLINE.map((part) => [`OPENCODE_DISABLE_${part}`, "1"])) },
    files: {
      ".config/opencode/opencode.json": {
        autoupdate: false,
        share: "disabled",
        model: "mock/coder",
        enabled_providers: ["mock"],
        provider: {
          mock: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1`, apiKey: KEY },
            models: { coder: { name: "Coder", limit: { context: 200_000, output: 16_000 } } },
          },
        },
        permission: { bash: "ask", edit: "ask", webfetch: "ask" },
      },
    },
  }),
};
