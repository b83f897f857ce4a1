import fs from "node:fs/promises";
import path from "node:path";
import type { Context } from "../../../core/context.js";
import { resolvePath, unlessMissing } from "../../../system/files.js";
import type { ProcessTable } from "../../../system/process-table.js";
import { runTmux, serverFlags } from "./client.js";

/** The first server, which has no name, and those of `tmux_sockets`: a path, or a name as for `tmux -L`. */
export async function watchedServers(
  processes: ProcessTable,
  context: Context,
): Promise<{ name: string; flags: string[] }[]> {
  const { tmux_sockets: more } = context.config;
  const place = { cwd: path.dirname(context.configFile), home: context.home };
  return [
    { name: "", flags: await serverFlags(context, processes) },
    ...more.map((socket) => ({
      name:
        more.filter((other) => path.basename(other) === path.basename(socket)).length > 1
          ? socket
          : path.basename(socket),
      flags: socket.includes("/") ? ["-S", resolvePath(socket, place)] : ["-L", socket],
    })),
  ];
}

/** The sockets of running servers that are not watched, from the folders in which the watched ones have theirs. */
export async function unwatchedServers(processes: ProcessTable, context: Context): Promise<string[]> {
  const pidAt = async (flags: string[]): Promise<string> =>
    (await runTmux(flags, ["list-sessions", "-F", "#{pid}"], context)).stdout.split("\n", 1).join("");
  const servers = await watchedServers(processes, context);
  const watched = await Promise.all(servers.map(({ flags }) => pidAt(flags)));
  const standard = path.join(context.env.TMUX_TMPDIR || "/tmp", `tmux-${process.getuid?.()}`);
  // Only where tmux itself keeps sockets is every socket known to be tmux's.
  const isStandard = ({ flags: [flag, socket = ""] }: { flags: string[] }): boolean =>
    flag !== "-S" || path.basename(path.dirname(socket)) === path.basename(standard);
  const folders = new Set(
    servers
      .filter(isStandard)
      .map(({ flags: [flag, socket = ""] }) => (flag === "-S" ? path.dirname(socket) : standard)),
  );
  const found: string[] = [];
  for (const folder of folders) {
    for (const entry of (await unlessMissing(fs.readdir(folder, { withFileTypes: true }))) ?? []) {
      const pid = entry.isSocket() && (await pidAt(["-S", path.join(folder, entry.name)]));
      if (pid && !watched.includes(pid)) found.push(path.join(folder, entry.name));
    }
  }
  return found;
}
