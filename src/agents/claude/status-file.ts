// Claude Code 2.1.358 keeps `sessions/PID.json` up to date. The key file beside it is never opened.
import fs from "node:fs";
import path from "node:path";
import { z } from "zod";
import type { Host } from "../../core/context.js";
import { errorCode } from "../../text/errors.js";
import type { Snapshot } from "../kit/snapshot.js";

const MAX_STATUS_BYTES = 64 * 1024;
const statusFile = z.object({
  pid: z.number(),
  status: z.string(),
  waitingFor: z.string().optional().catch(undefined),
  statusUpdatedAt: z.number().optional().catch(undefined),
});

/** Only a living agent's pid is asked for, so a file left behind by a killed one is never read. */
export function readStatus(pid: number, { env, home }: Pick<Host, "env" | "home">): Snapshot["agent_status"] {
  const file = path.join(env.CLAUDE_CONFIG_DIR || path.join(home, ".claude"), "sessions", `${pid}.json`);
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > MAX_STATUS_BYTES) return undefined;
    const { data } = statusFile.safeParse(JSON.parse(fs.readFileSync(file, "utf8").trim()));
    return data?.pid === pid
      ? { status: data.status, waitingFor: data.waitingFor, since_ms: data.statusUpdatedAt }
      : undefined;
  } catch (error) {
    // The file is only a cross-check: when it is half written or out of reach, the screen decides alone.
    if (error instanceof SyntaxError || errorCode(error)) return undefined;
    throw error;
  }
}
