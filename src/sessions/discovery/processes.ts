import fs from "node:fs/promises";
import type { Context } from "../../context.js";
import { isOutOfSight } from "../../support/errors.js";
import { statFields } from "../../support/proc.js";

const MAX_GENERATIONS = 12;
const hasProc = process.platform === "linux";

/** A process, its parent, and so on: hosts may start the server behind `npx` or a shell. */
export async function lineageOf(pid: number, context: Context): Promise<number[]> {
  const pids: number[] = [];
  for (let at = pid; at > 0 && pids.length < MAX_GENERATIONS; at = await parentOf(at, context)) pids.push(at);
  return pids;
}

async function parentOf(pid: number, context: Context): Promise<number> {
  if (hasProc) return Number(statFields(pid, 2)[1]);
  return Number((await context.run("ps", ["-o", "ppid=", "-p", String(pid)])).stdout);
}

/** When a process started, in clock ticks since boot. Undefined outside Linux. */
export function startTicksOf(pid: number): string | undefined {
  return hasProc ? statFields(pid, 20)[19] : undefined;
}

/** A process and its children: Codex's launcher runs the real program as one. */
export async function familyOf(pid: number, context: Context): Promise<number[]> {
  const listed = hasProc ? await ifVisible(fs.readFile(`/proc/${pid}/task/${pid}/children`, "utf8")) : undefined;
  if (listed !== undefined) return [pid, ...listed.split(" ").filter(Boolean).map(Number)];
  const { stdout } = await context.run("ps", ["-A", "-o", "pid=,ppid="]);
  const rows = stdout.split("\n").map((row) => row.trim().split(/\s+/).map(Number));
  return [pid, ...rows.flatMap(([child, parent]) => (child && parent === pid ? [child] : []))];
}

export async function openFilesOf(pid: number, context: Context): Promise<string[]> {
  if (!hasProc) {
    const { stdout } = await context.run("lsof", ["-p", String(pid), "-Fn"]);
    return stdout.split("\n").flatMap((line) => (line.startsWith("n") ? [line.slice(1)] : []));
  }
  const descriptors = (await ifVisible(fs.readdir(`/proc/${pid}/fd`))) ?? [];
  const targets = await Promise.all(descriptors.map((name) => ifVisible(fs.readlink(`/proc/${pid}/fd/${name}`))));
  return targets.filter((target) => target !== undefined);
}

/** Undefined when the process has gone or is another user's. */
async function ifVisible<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if (isOutOfSight(error)) return undefined;
    throw error;
  }
}
