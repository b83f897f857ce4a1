import type { ModelBackend } from "../core/config/models.js";
import type { Complete } from "./backend.js";

interface CatalogEntry {
  /** The command, for a backend that is an agent's CLI. */
  program?: string;
  /** Variables that hold its key. For an API, one of these (or `urlVariable`) makes it usable. */
  keyVariables: readonly string[];
  urlVariable?: string;
  /** How a person logs in to the CLI. */
  login?: string;
  defaultModel?: string;
  load: () => Promise<{ complete: Complete }>;
}

/** The backends, in the order of detection: the agents' CLIs first, as they need no extra key. */
export const catalog: Readonly<Record<ModelBackend, CatalogEntry>> = {
  claude: {
    program: "claude",
    keyVariables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"],
    login: "run `claude` and then /login",
    load: () => import("./backends/claude.js"),
  },
  codex: {
    program: "codex",
    keyVariables: ["CODEX_API_KEY", "OPENAI_API_KEY"],
    login: "run `codex login`",
    load: () => import("./backends/codex.js"),
  },
  gemini: {
    program: "gemini",
    keyVariables: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    login: "run `gemini` and then /auth",
    load: () => import("./backends/gemini.js"),
  },
  opencode: {
    program: "opencode",
    keyVariables: [],
    login: "run `opencode auth login`",
    load: () => import("./backends/opencode.js"),
  },
  anthropic: {
    keyVariables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
    defaultModel: "claude-sonnet-5-6",
    load: () => import("./backends/anthropic.js"),
  },
  openai: {
    keyVariables: ["OPENAI_API_KEY"],
    urlVariable: "OPENAI_BASE_URL",
    defaultModel: "gpt-5.4-mini",
    load: () => import("./backends/openai.js"),
  },
};
