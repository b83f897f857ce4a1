import path from "node:path";
import { agentNamed } from "../../agents/index.js";
import type { Context } from "../../core/context.js";
import type { ProcessEntry, ProcessTable } from "../../system/process-table.js";
import type { Pane } from "../multiplexers/multiplexer.js";
import { identify, isInteractiveShell, type PaneProgram } from "./identify.js";

export interface PaneProcess {
  pid: number;
  argv: string[];
}

const MAX_PROCESSES = 32;

export interface Foreground {
  /** Outermost first. */
  processes: PaneProcess[];
  program: PaneProgram;
  agentPid: number | undefined;
}

/** What runs in a pane, without reading its screen. */
export function programsIn(pane: Pane, table: ProcessTable, { config }: Pick<Context, "config">): Foreground {
  if (pane.direct) return { processes: [], program: { name: pane.direct.agent, role: "agent" }, agentPid: pane.pid };
  const processes = pane.pid === undefined ? [] : foregroundProcesses(table, pane.pid);
  const program = identify(
    processes.map(({ argv }) => argv),
    commandOf(pane),
    pane.title,
    config.other_agents,
  );
  return { processes, program, agentPid: program.role === "agent" ? processes[program.index ?? -1]?.pid : undefined };
}

/** The folder in which the agent works, which a flag can make another than the pane's. */
export function workFolder(
  paneFolder: string | undefined,
  { processes, program, agentPid }: Foreground,
): string | undefined {
  const argv = processes.find(({ pid }) => pid === agentPid)?.argv ?? [];
  const words = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  for (const flag of agentNamed(program.name)?.process.folderFlags ?? []) {
    const joined = flag.startsWith("--") ? `${flag}=` : flag;
    const at = words.findIndex((word) => word === flag || word.startsWith(joined));
    const given = words[at] === flag ? words[at + 1] : words[at]?.slice(joined.length);
    if (given && paneFolder) return path.resolve(paneFolder, given);
  }
  return paneFolder;
}

/** A dead pane keeps the name of the agent that it ran. */
export function commandOf(pane: Pane): string {
  return pane.obstacle === "dead" ? "" : pane.command;
}

/**
 * The processes that have a pane's keyboard, outermost first, without interactive shells. A recorder runs its command
 * on a terminal of its own, so the walk follows a foreground process onto other terminals. Suspended jobs are left out.
 */
export function foregroundProcesses(table: ProcessTable, panePid: number): PaneProcess[] {
  const root = table.get(panePid);
  const queue: ProcessEntry[] = root ? [root] : [];
  const found: PaneProcess[] = [];
  for (const entry of queue) {
    const inFront = entry.group === entry.foregroundGroup;
    const argv = inFront ? table.argvOf(entry.pid) : [];
    if (argv.length > 0 && !isInteractiveShell(argv)) found.push({ pid: entry.pid, argv });
    if (found.length >= MAX_PROCESSES) break;
    queue.push(...table.childrenOf(entry.pid).filter((child) => inFront || child.terminal === entry.terminal));
  }
  return found;
}

/** Whether a process is the agent that a pane shows. A launcher may stand between them. */
export function runsIn(pid: number | undefined, agentPid: number | undefined, table: ProcessTable): boolean {
  return pid !== undefined && agentPid !== undefined && (pid === agentPid || table.get(pid)?.parent === agentPid);
}
