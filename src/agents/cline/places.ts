import path from "node:path";
import type { Host } from "../../core/context.js";

/** Where Cline 3.0.76 keeps its settings and sessions. */
export function dataFolder({ env, home }: Pick<Host, "env" | "home">): string {
  return env.CLINE_DATA_DIR || path.join(env.CLINE_DIR || path.join(home, ".cline"), "data");
}

export function serversFile(host: Pick<Host, "env" | "home">): string {
  return host.env.CLINE_MCP_SETTINGS_PATH || path.join(dataFolder(host), "settings", "cline_mcp_settings.json");
}

/** In the command line of the daemon that runs the sessions of every Cline but the first. */
export const DAEMON = /\s--cline-hub-daemon\b/;
