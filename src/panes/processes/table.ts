import fs from "node:fs";
import type { Context } from "../../context.js";
import { isOutOfSight, WatchmateError } from "../../support/errors.js";
import { procPids, readProc, statFields } from "../../support/proc.js";

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  /** The process group that has the keyboard of this process's terminal. */
  foregroundGroup: number;
  terminal: string;
}

/** The machine's processes at one moment. */
export interface ProcessTable {
  pids(): number[];
  get(pid: number): ProcessEntry | undefined;
  childrenOf(pid: number): readonly ProcessEntry[];
  /** Empty for a process that has ended. */
  argvOf(pid: number): string[];
}

/** From /proc on Linux, and elsewhere from one run of ps. */
export async function readProcessTable(context: Context): Promise<ProcessTable> {
  if (process.platform === "linux") return tableOf(procEntries(), procArgv);
  return readPsTable(context);
}

export async function readPsTable(context: Context): Promise<ProcessTable> {
  const { exitCode, stdout, stderr } = await context.run("ps", [
    "-A",
    "-ww",
    "-o",
    "pid=,ppid=,pgid=,tpgid=,tty=,args=",
  ]);
  if (exitCode !== 0) {
    throw new WatchmateError(
      "processes",
      `ps could not list the processes. ${stderr.trim()}`,
      "Check that ps is on the PATH.",
    );
  }
  const argv = new Map<number, string[]>();
  const entries = stdout.split("\n").flatMap((line): ProcessEntry[] => {
    const [pid, parent, group, foreground, terminal, ...words] = line.trim().split(/\s+/);
    if (terminal === undefined) return [];
    argv.set(Number(pid), words);
    return [
      { pid: Number(pid), parent: Number(parent), group: Number(group), foregroundGroup: Number(foreground), terminal },
    ];
  });
  return tableOf(entries, (pid) => argv.get(pid) ?? []);
}

function tableOf(entries: readonly ProcessEntry[], argvOf: ProcessTable["argvOf"]): ProcessTable {
  const byPid = new Map(entries.map((entry) => [entry.pid, entry]));
  const children = new Map<number, ProcessEntry[]>();
  for (const entry of entries) {
    if (!children.get(entry.parent)?.push(entry)) children.set(entry.parent, [entry]);
  }
  return {
    pids: () => [...byPid.keys()],
    get: (pid) => byPid.get(pid),
    childrenOf: (pid) => children.get(pid) ?? [],
    argvOf,
  };
}

function procEntries(): ProcessEntry[] {
  return procPids().flatMap((pid) => {
    const [state, parent, group, , terminal, foreground] = statFields(pid, 6);
    if (terminal === undefined || state === "Z") return [];
    return {
      pid,
      parent: Number(parent),
      group: Number(group),
      foregroundGroup: Number(foreground),
      terminal,
    };
  });
}

function procArgv(pid: number): string[] {
  return readProc(`${pid}/cmdline`).split("\0").filter(Boolean);
}

/** Linux only. */
export function workingFolderOf(pid: number): string | undefined {
  try {
    return fs.readlinkSync(`/proc/${pid}/cwd`);
  } catch (error) {
    if (isOutOfSight(error)) return undefined;
    throw error;
  }
}
