import { KEY } from "../recipe.js";

export default {
  package: "@google/gemini-cli",
  program: "@google/gemini-cli/bundle/gemini.js",
  ready: /Type your message/,
  configure: ({ url, project }) => ({
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY },
    files: {
      ".gemini/settings.json": {
        security: { auth: { selectedType: "gemini-api-key" } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        model: { name: "gemini-3.8-flash" },
      },
      ".gemini/trustedFolders.json": { [project]: "TRUST_FOLDER", [`${project}.worktrees`]: "TRUST_FOLDER" },
    },
  }),
};
