import fs from "node:fs/promises";
import type { Context } from "../../core/context.js";
import { readProcessTableSync } from "../../system/process-table.js";
import { findProgram } from "../../system/programs.js";
import { WatchmateError } from "../../text/errors.js";

/** Renaming a file that a recorder holds open would send the rest of the recording nowhere. */
export async function refuseIfBeingRecorded(file: string, context: Context): Promise<void> {
  const pid = await (process.platform === "linux" ? writerByProc(file) : writerByLsof(file, context));
  if (pid) throw stillRecording(file, `process ${pid} has it open for writing`);
}

export function stillRecording(file: string, evidence: string): WatchmateError {
  return new WatchmateError(
    "still_recording",
    `${file} is still being recorded: ${evidence}. Nothing was written.`,
    "Wait until the recording ends, or give output to mark a copy.",
  );
}

async function writerByProc(file: string): Promise<string | undefined> {
  // Processes end, and other users' cannot be inspected: neither is a failure.
  const unreadable = (): string => "";
  for (const { pid } of readProcessTableSync().all()) {
    const descriptors = await fs.readdir(`/proc/${pid}/fd`).catch(() => []);
    const writes = await Promise.all(
      descriptors.map(async (fd) => {
        if ((await fs.readlink(`/proc/${pid}/fd/${fd}`).catch(unreadable)) !== file) return false;
        return /^flags:\s*\d*[12]$/m.test(await fs.readFile(`/proc/${pid}/fdinfo/${fd}`, "utf8").catch(unreadable));
      }),
    );
    if (writes.includes(true)) return String(pid);
  }
  return undefined;
}

async function writerByLsof(file: string, context: Context): Promise<string | undefined> {
  const lsof = findProgram("lsof", context.env) ?? "/usr/sbin/lsof";
  const { stdout } = await context.run(lsof, ["-Fpa", "--", file]);
  return stdout
    .split(/^p/m)
    .find((process) => /^a[wu]$/m.test(process))
    ?.split("\n", 1)[0];
}
