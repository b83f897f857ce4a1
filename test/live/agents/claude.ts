import { KEY } from "../recipe.js";

export default {
  package: "@anthropic-ai/claude-code",
  program: `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`,
  ready: /^❯[\u00a0 ](?!\d\.)/m,
  configure: ({ url, project }) => ({
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
    files: {
      ".claude.json": {
        hasCompletedOnboarding: true,
        hasSeenAutoDefaultNudge: true,
        hasResetAutoModeOptInForDefaultOffer: true,
        customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
        projects: { [project]: { hasTrustDialogAccepted: true } },
      },
      ".claude/settings.json": { permissions: { defaultMode: "default" } },
    },
  }),
};
