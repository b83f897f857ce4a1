// Linux's /proc.
import fs from "node:fs";
import { isOutOfSight } from "./errors.js";

/** Synchronous, because /proc never waits on a disk and the thread pool would cost ten times as much. */
export function readProc(file: string): string {
  try {
    return fs.readFileSync(`/proc/${file}`, "utf8");
  } catch (error) {
    if (isOutOfSight(error)) return "";
    throw error;
  }
}

/** The pids of the processes that run now. */
export function procPids(): number[] {
  return fs.readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) ? Number(name) : []));
}

/** The first `count` fields of PID/stat after the name, which may itself hold spaces and parentheses. None when out of sight. */
export function statFields(pid: number, count: number): string[] {
  const stat = readProc(`${pid}/stat`);
  return stat ? stat.slice(stat.lastIndexOf(")") + 2).split(" ", count) : [];
}
