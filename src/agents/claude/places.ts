import path from "node:path";
import type { Host } from "../../core/context.js";

export function statusFolder({ env, home }: Pick<Host, "env" | "home">): string {
  return path.join(env.CLAUDE_CONFIG_DIR || path.join(home, ".claude"), "sessions");
}
