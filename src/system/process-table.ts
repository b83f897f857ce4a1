import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { isOutOfSight, WatchmateError } from "../text/errors.js";
import type { Runner } from "./runner.js";

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  /** The process group that has the keyboard of this process's terminal. */
  foregroundGroup: number;
  terminal: string;
  /** When it started, in clock ticks since boot. Linux only. */
  startTicks?: string | undefined;
}

/** The machine's processes at one moment. */
export interface ProcessTable {
  all(): ProcessEntry[];
  get(pid: number): ProcessEntry | undefined;
  childrenOf(pid: number): readonly ProcessEntry[];
  /** Empty for a process that has ended. */
  argvOf(pid: number): string[];
}

export const HAS_PROC = process.platform === "linux";
const PS_ARGUMENTS = ["-A", "-ww", "-o", "pid=,ppid=,pgid=,tpgid=,tty=,args="];
const MAX_DEPTH = 64;

/** From /proc on Linux, and elsewhere from one run of ps. */
export async function readProcessTable(runner: Runner): Promise<ProcessTable> {
  return HAS_PROC ? procTable() : readPsTable(runner);
}

/** The same without waiting, for use while the process exits. */
export function readProcessTableSync(): ProcessTable {
  if (HAS_PROC) return procTable();
  return psTable(
    spawnSync("/bin/ps", PS_ARGUMENTS, { encoding: "utf8", timeout: 2000, maxBuffer: 2 ** 26 }).stdout ?? "",
  );
}

export async function readPsTable({ run }: Runner): Promise<ProcessTable> {
  const { exitCode, stdout, stderr } = await run("ps", PS_ARGUMENTS);
  if (exitCode === 0) return psTable(stdout);
  throw new WatchmateError(
    "processes",
    `ps could not list the processes. ${stderr.trim()}`,
    "Check that ps is on the PATH.",
  );
}

/** A process and its ancestors, nearest first. */
export function ancestry(table: ProcessTable, pid: number): number[] {
  const chain: number[] = [];
  for (let entry = table.get(pid); entry && chain.length < MAX_DEPTH; entry = table.get(entry.parent))
    chain.push(entry.pid);
  return chain;
}

function psTable(output: string): ProcessTable {
  const argv = new Map<number, string[]>();
  const entries = new Map<number, ProcessEntry>();
  for (const line of output.split("\n")) {
    const [, pid = 0, parent = 0, group = 0, foregroundGroup = 0] = ["", ...line.trim().split(/\s+/, 4)].map(Number);
    const [terminal, ...words] = line.trim().split(/\s+/).slice(4);
    if (terminal === undefined) continue;
    argv.set(pid, words);
    entries.set(pid, { pid, parent, group, foregroundGroup, terminal });
  }
  return tableOf(
    () => [...entries.keys()],
    (pid) => entries.get(pid),
    (pid) => argv.get(pid) ?? [],
  );
}

/** Each entry is read when it is first asked for, so a walk up from one process costs only its own steps. */
function procTable(): ProcessTable {
  const entries = new Map<number, ProcessEntry | undefined>();
  return tableOf(
    () => fs.readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) ? Number(name) : [])),
    (pid) => (entries.has(pid) ? entries.get(pid) : entries.set(pid, procEntry(pid)).get(pid)),
    (pid) => readProc(`${pid}/cmdline`).split("\0").filter(Boolean),
  );
}

function tableOf(pids: () => number[], get: ProcessTable["get"], argvOf: ProcessTable["argvOf"]): ProcessTable {
  const all = (): ProcessEntry[] => pids().flatMap((pid) => get(pid) ?? []);
  let children: Map<number, ProcessEntry[]> | undefined;
  const childrenOf = (pid: number): readonly ProcessEntry[] => {
    if (!children) {
      children = new Map();
      for (const entry of all()) if (!children.get(entry.parent)?.push(entry)) children.set(entry.parent, [entry]);
    }
    return children.get(pid) ?? [];
  };
  return { all, get, childrenOf, argvOf };
}

export function procEntry(pid: number): ProcessEntry | undefined {
  const stat = readProc(`${pid}/stat`);
  // The fields follow the name, which may itself hold spaces and parentheses.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ", 20);
  const [state, parent, group, , terminal, foreground] = fields;
  if (terminal === undefined || state === "Z") return undefined;
  const numbers = { parent: Number(parent), group: Number(group), foregroundGroup: Number(foreground) };
  return { pid, ...numbers, terminal, startTicks: fields[19] };
}

/** Synchronous, because /proc never waits on a disk and the thread pool would cost ten times as much. */
export function readProc(file: string): string {
  return ifVisible(() => fs.readFileSync(`/proc/${file}`, "utf8")) ?? "";
}

/** Undefined when the process has gone or is another user's. */
export function ifVisible<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isOutOfSight(error)) return undefined;
    throw error;
  }
}
