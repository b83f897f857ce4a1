import path from "node:path";

const KEY = "dummy-key-for-the-mock-model";

/**
 * How each agent runs offline against the mock model at `url`: its files under HOME, its environment, its arguments,
 * how watchmate's tools are pre-approved, and what is on the screen once it takes input.
 */
export function recipes({ url, project, registered }) {
  return {
    claude: {
      env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
      files: {
        ".claude.json": {
          hasCompletedOnboarding: true,
          customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
          projects: { [project]: { hasTrustDialogAccepted: true } },
        },
        ".claude/settings.json": { permissions: { allow: ["mcp__watchmate"] } },
      },
      args: ["--permission-mode", "manual"],
      ready: /^❯\u00a0/m,
    },
    codex: {
      env: { MOCK_API_KEY: KEY },
      files: {
        ".codex/config.toml": [
          'model_provider = "mock"\ncheck_for_update_on_startup = false\n[analytics]\nenabled = false',
          `[model_providers.mock]\nname = "Mock"\nbase_url = "${url}/v1"\nenv_key = "MOCK_API_KEY"\nwire_api = "responses"`,
          "request_max_retries = 0\nstream_max_retries = 0",
          `[projects."${project}"]\ntrust_level = "trusted"`,
          "",
        ].join("\n"),
      },
      args: registered ? ["-c", 'mcp_servers.watchmate.default_tools_approval_mode="approve"'] : [],
      ready: /^› .*\n(?:.*\n)*.*gpt-/im,
    },
    gemini: {
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY },
      files: {
        ".gemini/settings.json": {
          security: { auth: { selectedType: "gemini-api-key" } },
          general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
          privacy: { usageStatisticsEnabled: false },
        },
        ".gemini/trustedFolders.json": { [project]: "TRUST_FOLDER" },
        ".gemini/policies/watchmate.toml":
          '[[rule]]\nmcpName = "watchmate"\ntoolName = "*"\ndecision = "allow"\npriority = 100\n',
      },
      args: ["-m", "gemini-3.8-flash"],
      ready: /Type your message/,
    },
    opencode: {
      env: {
        COLORTERM: "truecolor",
        ...Object.fromEntries(
          ["MODELS_FETCH", "AUTOUPDATE", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE"].map((part) => [
            `OPENCODE_DISABLE_${part}`,
            "1",
          ]),
        ),
      },
      files: {
        [path.join(".config", "opencode", "opencode.json")]: {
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
      args: [],
      ready: /Ask anything[\s\S]*Coder/,
    },
  };
}
