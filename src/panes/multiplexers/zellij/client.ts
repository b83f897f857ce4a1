import fs from "node:fs";
import path from "node:path";
import type { Context } from "../../../core/context.js";
import type { ProcessResult } from "../../../system/process.js";
import type { ProcessTable } from "../../../system/process-table.js";
import { ancestry, readProc } from "../../../system/process-table.js";
import type { Pane } from "../multiplexer.js";

/** One zellij session. An empty `socketFolder` leaves the choice to zellij. */
export interface ZellijSession {
  name: string;
  socketFolder: string;
}

export function runZellij(socketFolder: string, args: readonly string[], context: Context): Promise<ProcessResult> {
  return context.run("zellij", args, {
    env: { ...context.env, ZELLIJ_SOCKET_DIR: socketFolder || undefined },
    timeoutMs: 5000,
  });
}

export function runAction(
  { name, socketFolder }: ZellijSession,
  args: readonly string[],
  context: Context,
): Promise<ProcessResult> {
  return runZellij(socketFolder, ["-s", name, "action", ...args], context);
}

export function paneId({ name }: ZellijSession, terminal: number): string {
  return `zellij:${name}:${terminal}`;
}

/** Where a pane's id points: its session, and zellij's own name for it. */
export function locate({ id, sessions: [name = ""], address }: Pane): { session: ZellijSession; terminal: string } {
  return { session: { name, socketFolder: address }, terminal: `terminal_${id.slice(id.lastIndexOf(":") + 1)}` };
}

/** Codex passes on neither of the variables by which zellij finds its sockets. */
export function socketFolderOf({ env }: Context, processes: ProcessTable): string {
  if (env.ZELLIJ_SOCKET_DIR) return env.ZELLIJ_SOCKET_DIR;
  const socket = ancestry(processes, process.pid)
    .map((pid) => socketOf(pid, processes))
    .find(Boolean);
  if (socket) return path.dirname(path.dirname(socket));
  const runtime = `/run/user/${process.getuid?.()}/zellij`;
  return !env.XDG_RUNTIME_DIR && fs.existsSync(runtime) ? runtime : "";
}

/** The session's server, and on Linux each terminal's first process, which zellij itself does not tell. */
export function processesOf(
  { name, socketFolder }: ZellijSession,
  processes: ProcessTable,
): { server?: number; terminals?: Map<number, number> } {
  const servers = processes
    .all()
    .map(({ pid }) => pid)
    .filter((pid) => {
      // A server has no terminal, which spares reading the arguments of most processes.
      const socket = (processes.get(pid)?.foregroundGroup ?? 0) <= 0 ? socketOf(pid, processes) : undefined;
      return socket !== undefined && path.basename(socket) === name && socket.startsWith(socketFolder);
    });
  const [server] = servers;
  if (server === undefined || servers.length > 1) return {};
  const terminals = processes.childrenOf(server).flatMap(({ pid }): [number, number][] => {
    const id = /(?:^|\0)ZELLIJ_PANE_ID=(\d+)/.exec(readProc(`${pid}/environ`))?.[1];
    return id ? [[Number(id), pid]] : [];
  });
  return { server, terminals: new Map(terminals) };
}

/** A server runs as `zellij --server FOLDER/VERSION/SESSION`. */
function socketOf(pid: number, processes: ProcessTable): string | undefined {
  const [program = "", flag, ...rest] = processes.argvOf(pid);
  return path.basename(program) === "zellij" && flag === "--server"
    ? rest.filter((word) => word !== "--debug").join(" ")
    : undefined;
}
