import type { Context } from "../../core/context.js";
import { ancestry, readProcessTable, readProcessTableSync } from "../../system/process-table.js";

export { openFilesOf } from "../../system/process-table.js";

/** A process, its parent, and so on: hosts may start the server behind `npx` or a shell. */
export async function lineageOf(pid: number, context: Context): Promise<number[]> {
  return ancestry(await readProcessTable(context), pid);
}

export function startTicksOf(pid: number): string | undefined {
  return readProcessTableSync().get(pid)?.startTicks;
}

/** A process and its children: a launcher may run the real program as one. */
export async function familyOf(pid: number, context: Context): Promise<number[]> {
  return [pid, ...(await readProcessTable(context)).childrenOf(pid).map((child) => child.pid)];
}
