import path from "node:path";
import type { Host } from "../../core/context.js";

/** Where Cline 3.0.76 keeps its settings and sessions. */
export function dataFolder({ env, home }: Pick<Host, "env" | "home">): string {
  return env.CLINE_DATA_DIR || path.join(env.CLINE_DIR || path.join(home, ".cline"), "data");
}
