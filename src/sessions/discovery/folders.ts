import path from "node:path";
import type { Host } from "../../core/context.js";
import { resolvePath } from "../../system/files.js";
import type { Agent } from "../model.js";

type Place = Pick<Host, "env" | "home" | "cwd">;

/** Each agent's own folder, after its home variable. */
export function agentFolders(place: Place): Record<Agent, string> {
  const { env, home } = place;
  const moved = (given: string | undefined): string | undefined => (given ? resolvePath(given, place) : undefined);
  return {
    claude: moved(env.CLAUDE_CONFIG_DIR) ?? path.join(home, ".claude"),
    codex: moved(env.CODEX_HOME) ?? path.join(home, ".codex"),
    gemini: path.join(moved(env.GEMINI_CLI_HOME) ?? home, ".gemini"),
    opencode: path.join(moved(env.XDG_DATA_HOME) ?? path.join(home, ".local", "share"), "opencode"),
  };
}

/** Where each agent writes its session logs. */
export function logFolders(place: Place): Record<Agent, string> {
  const { claude, codex, gemini, opencode } = agentFolders(place);
  return {
    claude: path.join(claude, "projects"),
    codex: path.join(codex, "sessions"),
    gemini: path.join(gemini, "tmp"),
    opencode,
  };
}
