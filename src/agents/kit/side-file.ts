import fs from "node:fs";
import path from "node:path";
import { resolvePath } from "../../system/files.js";
import { isAlive } from "../../system/process.js";
import { readProcessTableSync } from "../../system/process-table.js";
import { decodeText } from "../../text/decode.js";
import { errorCode } from "../../text/errors.js";
import { parseRecord, text } from "./fields.js";
import type { LogLocation } from "./log-source.js";

const MAX_SIDE_FILE_BYTES = 16 * 1024 * 1024;
/** When a process started, as Linux counts it. The id of the boot may stand in front. */
const START_TICKS = /^(?:[\da-f-]{36}:)?(\d+)$/;

/** An agent's own folder: the one that its variable names, or else this one under the home folder. */
export function agentFolder(place: LogLocation, variable: string, underHome: string): string {
  const moved = place.env[variable];
  return moved ? resolvePath(moved, place) : path.join(place.home, underHome);
}

/** A small file that an agent keeps beside its logs; empty when there is no such thing. */
export function readSideFile(file: string): string {
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= MAX_SIDE_FILE_BYTES ? decodeText(fs.readFileSync(file)) : "";
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return "";
    throw error;
  }
}

/** The `sessionId` in the file `PID.json` of the first of these processes that has one in this folder. */
export function sessionInPidFile(folder: string, pids: readonly number[]): string | undefined {
  for (const pid of pids) {
    const status = parseRecord(readSideFile(path.join(folder, `${pid}.json`)));
    if (!status || !isAlive(pid)) continue;
    // A killed agent leaves its file behind, and another process may have the pid now.
    const written = START_TICKS.exec(text(status.procStart))?.[1];
    const actual = written ? readProcessTableSync().get(pid)?.startTicks : undefined;
    if (!actual || written === actual) return text(status.sessionId) || undefined;
  }
  return undefined;
}
