import { KEY } from "../recipe.js";

export default {
  package: "@openai/codex",
  program: "@openai/codex/bin/codex.js",
  ready: /^› .*\n(?:.*\n)*.*gpt-/im,
  configure: ({ url, project }) => ({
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
  }),
};
