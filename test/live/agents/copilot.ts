import { KEY } from "../recipe.js";

export default {
  package: "@github/copilot",
  program: "@github/copilot/npm-loader.js",
  newerNode: true,
  ready: /^❯\n─+\n .*commands/m,
  configure: ({ url, project }) => ({
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: "mock-1",
    },
    files: { ".copilot/config.json": { trustedFolders: [project] } },
  }),
};
