import path from "node:path";
import type { Host } from "../../../core/context.js";

export function daemonSocket({ env, home }: Pick<Host, "env" | "home">): string {
  return path.join(env.CODEX_HOME || path.join(home, ".codex"), "app-server-control", "app-server-control.sock");
}
