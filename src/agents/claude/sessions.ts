// Claude Code 2.1.358 keeps `sessions/PID.json` up to date, also under `-p`. The key file beside it is never opened.
import fs from "node:fs";
import path from "node:path";
import type { Host } from "../../core/context.js";
import { isAlive } from "../../system/process.js";
import { HAS_PROC, procEntry } from "../../system/process-table.js";
import { errorCode } from "../../text/errors.js";
import type { DirectSession } from "../kit/direct.js";
import { type Fields, parseRecord, text } from "../kit/fields.js";
import type { Snapshot } from "../kit/snapshot.js";
import { statusFolder } from "./places.js";

const MAX_STATUS_BYTES = 64 * 1024;
const STATES: Record<string, DirectSession["state"]> = { idle: "idle", waiting: "waiting" };

type HomeAndEnv = Pick<Host, "env" | "home">;

/** Undefined when the file is half written or out of reach. It is only one witness. */
export function readStatusFile(pid: number, host: HomeAndEnv): Fields | undefined {
  const file = path.join(statusFolder(host), `${pid}.json`);
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > MAX_STATUS_BYTES) return undefined;
    const status = parseRecord(fs.readFileSync(file, "utf8").trim());
    return status?.pid === pid && typeof status.status === "string" ? status : undefined;
  } catch (error) {
    if (errorCode(error)) return undefined;
    throw error;
  }
}

/** Only a living agent's pid is asked for, so a file left behind by a killed one is never read. */
export function readStatus(pid: number, host: HomeAndEnv): Snapshot["agent_status"] {
  const file = readStatusFile(pid, host);
  return file && { status: text(file.status), waitingFor: text(file.waitingFor) || undefined, since_ms: sinceOf(file) };
}

export async function runningSessions(host: HomeAndEnv): Promise<DirectSession[]> {
  return fs.readdirSync(statusFolder(host)).flatMap((name): DirectSession[] => {
    const pid = Number(/^(\d+)\.json$/.exec(name)?.[1]);
    const file = pid > 0 && isAlive(pid) ? readStatusFile(pid, host) : undefined;
    if (!file || !/^[\w-]{1,100}$/.test(text(file.sessionId)) || isAnotherProcess(pid, file)) return [];
    return [
      {
        agent: "claude",
        session: text(file.sessionId),
        cwd: text(file.cwd) || undefined,
        pid,
        state: STATES[text(file.status)] ?? "working",
        sinceMs: sinceOf(file),
        detail: text(file.waitingFor) || undefined,
        multiplexerSession: /^(.+):@\d+\./.exec(text(file.tmux))?.[1],
        requests: [],
        send: { refused: "has no pane, and watchmate's hook has not run in it yet; `watchmate setup` installs that" },
      },
    ];
  });
}

/** A killed agent leaves its file behind, and another process may have its id now. */
function isAnotherProcess(pid: number, file: Fields): boolean {
  const written = /(?:^|:)(\d+)$/.exec(text(file.procStart))?.[1];
  const entry = HAS_PROC ? procEntry(pid) : undefined;
  return HAS_PROC && (!entry || (written !== undefined && written !== entry.startTicks));
}

function sinceOf({ statusUpdatedAt }: Fields): number | undefined {
  return typeof statusUpdatedAt === "number" ? statusUpdatedAt : undefined;
}
