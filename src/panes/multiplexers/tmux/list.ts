import { randomUUID } from "node:crypto";
import type { Context } from "../../../core/context.js";
import type { ProcessTable } from "../../../system/process-table.js";
import type { Multiplexer, Obstacle, Pane } from "../multiplexer.js";
import { isServerAbsent, runTmux, tmuxFailure } from "./client.js";
import { watchedServers } from "./servers.js";

const FIELDS = [
  "pane_id",
  "session_name",
  "window_index",
  "window_name",
  "pane_index",
  "pane_pid",
  "pane_current_command",
  "pane_current_path",
  "pane_title",
  "pane_dead",
  "pane_input_off",
  "pane_in_mode",
  "pane_synchronized",
  "pane_tty",
  "session_attached_list",
  "window_activity",
  "socket_path",
  "pid",
  "version",
] as const;

type PaneFields = Record<(typeof FIELDS)[number], string>;

interface ServerListing {
  panes: Pane[];
  clientTerminals: string[];
}

/** The panes of the first server under their own ids, and those of `tmux_sockets` under `NAME/%3`. */
export async function list(multiplexer: Multiplexer, context: Context, processes: ProcessTable): Promise<Pane[]> {
  const servers = await watchedServers(processes, context);
  const listings = await Promise.all(servers.map(({ flags }) => listServer(multiplexer, flags, context)));
  const lists = listings.map(({ panes }) => panes);
  const clients = new Set(listings.flatMap(({ clientTerminals }) => clientTerminals));
  return lists.flatMap((panes, at) => {
    const prefix = at === 0 ? "" : `${servers[at]?.name}/`;
    // One server may be named twice, as when the caller runs in one of the listed ones.
    if (lists.slice(0, at).some(([first]) => first && first.server === panes[0]?.server)) return [];
    return panes.map((pane) => ({
      ...pane,
      id: prefix + pane.id,
      location: prefix + pane.location,
      obstacle: pane.terminal && clients.has(pane.terminal) ? "mirror" : pane.obstacle,
      aliases: [...new Set([...pane.aliases, ...pane.aliases.map((alias) => prefix + alias)])],
    }));
  });
}

async function listServer(
  multiplexer: Multiplexer,
  flags: readonly string[],
  context: Context,
): Promise<ServerListing> {
  // A title or a folder's name may hold any delimiter that could be guessed.
  const delimiter = `|${randomUUID().slice(0, 8)}|`;
  const format = FIELDS.map((field) => `#{${field}}${delimiter}`).join("");
  const result = await runTmux(flags, ["list-panes", "-a", "-F", format], context);
  if (result.exitCode !== 0) {
    if (isServerAbsent(result)) return { panes: [], clientTerminals: [] };
    throw tmuxFailure(result);
  }
  // tmux 3.4 alone prints a backslash before what looks like a variable.
  const escapes = result.stdout.endsWith(`${delimiter}3.4${delimiter}\n`);
  const values = (escapes ? result.stdout.replace(/\\(?=\$[A-Za-z_{])/g, "") : result.stdout).split(delimiter);
  const panes = new Map<string, Pane>();
  const clientTerminals: string[] = [];
  for (let at = 0; at + FIELDS.length < values.length; at += FIELDS.length) {
    const fields = Object.fromEntries(FIELDS.map((field, offset) => [field, values[at + offset]])) as PaneFields;
    const pane = paneOf(fields, multiplexer, context, flags[0] === "-S" ? flags[1] : undefined);
    clientTerminals.push(...fields.session_attached_list.split(","));
    // Grouped sessions list the same pane once each.
    const seen = panes.get(pane.id);
    seen?.sessions.push(...pane.sessions);
    seen?.aliases.push(...pane.aliases);
    if (!seen && /^%\d+$/.test(pane.id)) panes.set(pane.id, pane);
  }
  return { panes: [...panes.values()], clientTerminals };
}

function paneOf(fields: PaneFields, multiplexer: Multiplexer, { env }: Context, socket: string | undefined): Pane {
  const id = fields.pane_id.trim();
  const session = fields.session_name;
  const windows = [fields.window_index, fields.window_name].map((window) => `${session}:${window}`);
  return {
    id,
    multiplexer,
    server: `${fields.socket_path},${fields.pid}`,
    address: socket ?? fields.socket_path,
    sessions: [session],
    location: `${windows[0]}.${fields.pane_index}`,
    aliases: [session, ...windows, ...windows.map((window) => `${window}.${fields.pane_index}`)],
    pid: fields.pane_dead === "1" ? undefined : Number(fields.pane_pid),
    command: fields.pane_current_command,
    cwd: fields.pane_current_path || undefined,
    title: fields.pane_title,
    terminal: fields.pane_tty || undefined,
    activeAtMs: Number(fields.window_activity) * 1000 || undefined,
    inEnvironment: env.TMUX_PANE === id && env.TMUX?.split(",").at(-2) === fields.pid,
    obstacle: obstacleOf(fields),
  };
}

function obstacleOf(fields: PaneFields): Obstacle | undefined {
  if (fields.pane_dead === "1") return "dead";
  if (fields.pane_input_off === "1") return "input_off";
  if (fields.pane_in_mode !== "0") return "copy_mode";
  return fields.pane_synchronized === "1" ? "synchronized" : undefined;
}
