// What can be learnt of one process: from /proc on Linux, and elsewhere from ps and lsof.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import type { Runner } from "./process.js";
import { HAS_PROC, ifVisible, procEntry, readProc } from "./process-table.js";

const MS_PER_TICK = 10;

/** When a process started, in milliseconds since the epoch and to about a second. */
export async function startTimeOf(pid: number, runner: Runner): Promise<number | undefined> {
  if (!HAS_PROC) return startTimeByPs(pid, runner);
  // It is measured from this process's own start, since a container can show another uptime than its ticks count.
  const ticksLater = Number(procEntry(pid)?.startTicks) - Number(procEntry(process.pid)?.startTicks);
  return Number.isNaN(ticksLater) ? undefined : performance.timeOrigin + ticksLater * MS_PER_TICK;
}

export async function startTimeByPs(pid: number, { run }: Runner): Promise<number | undefined> {
  const { stdout } = await run("ps", ["-o", "etime=", "-p", String(pid)]);
  const [seconds, minutes = 0, hours = 0, days = 0] = (stdout.match(/\d+/g) ?? []).map(Number).reverse();
  return seconds === undefined ? undefined : Date.now() - 1000 * (seconds + 60 * (minutes + 60 * (hours + 24 * days)));
}

/** Tells a process from any other that has had its id. Undefined when it has ended, or cannot be seen. */
export function birthMarkOf(pid: number): string | undefined {
  if (!HAS_PROC) return birthMarkByPs(pid);
  const ticks = procEntry(pid)?.startTicks;
  return ticks && `${readProc("sys/kernel/random/boot_id").slice(0, 8)}-${ticks}`;
}

export interface ProcessIdentity {
  pid: number;
  birth: string | undefined;
}

/** Whether this very process still runs. */
export function isSameProcess({ pid, birth }: ProcessIdentity): boolean {
  return birth !== undefined && birthMarkOf(pid) === birth;
}

export function birthMarkByPs(pid: number): string | undefined {
  const options = { encoding: "utf8", timeout: 2000, env: { TZ: "UTC", LC_ALL: "C" } } as const;
  return spawnSync("/bin/ps", ["-o", "lstart=", "-p", String(pid)], options).stdout?.replace(/\W/g, "") || undefined;
}

/** Names the space in which this process's ids count. A sandbox on Linux has one of its own. */
export function pidNamespace(): string {
  return ifVisible(() => fs.readlinkSync("/proc/self/ns/pid"))?.replace(/\D/g, "") ?? "";
}

/** Linux only. */
export function workingFolderOf(pid: number): string | undefined {
  return ifVisible(() => fs.readlinkSync(`/proc/${pid}/cwd`));
}

/** What a process holds open. On Linux a socket shows as `socket:[INODE]`. */
export async function openFilesOf(pid: number, runner: Runner): Promise<string[]> {
  if (!HAS_PROC) return openFilesByLsof(pid, runner);
  const descriptors = ifVisible(() => fs.readdirSync(`/proc/${pid}/fd`)) ?? [];
  return descriptors.flatMap((name) => ifVisible(() => fs.readlinkSync(`/proc/${pid}/fd/${name}`)) ?? []);
}

/** Without -n and -P it looks up the name of each connection's host and port. */
export async function openFilesByLsof(pid: number, { run }: Runner): Promise<string[]> {
  const { stdout } = await run(lsofProgram(), ["-nP", "-p", String(pid), "-Fn"]);
  return stdout.split("\n").flatMap((line) => (line.startsWith("n") ? [line.slice(1)] : []));
}

/** A process's working folder, on any system. */
export async function folderOf(pid: number, { run }: Runner): Promise<string | undefined> {
  if (HAS_PROC) return workingFolderOf(pid);
  const { stdout } = await run(lsofProgram(), ["-a", "-d", "cwd", "-p", String(pid), "-Fn"]);
  return /^n(.+)$/m.exec(stdout)?.[1];
}

/** macOS keeps it off many a PATH. */
function lsofProgram(): string {
  return fs.existsSync("/usr/sbin/lsof") ? "/usr/sbin/lsof" : "lsof";
}
