import { KEY } from "../recipe.js";

export default {
  package: "@qwen-code/qwen-code",
  program: "@qwen-code/qwen-code/cli-entry.js",
  newerNode: true,
  ready: /Type your message/,
  configure: ({ url }) => ({
    env: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: KEY, OPENAI_MODEL: "mock-1" },
    files: {
      ".qwen/settings.json": {
        security: { auth: { selectedType: "openai" } },
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
        // By default a model judges each call, and no dialog opens.
        tools: { approvalMode: "default", useRipgrep: false },
      },
    },
  }),
};
