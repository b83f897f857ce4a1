import type { Context } from "../../../core/context.js";
import { workingFolderOf } from "../../../system/process-facts.js";
import type { ProcessTable } from "../../../system/process-table.js";
import { findProgram, isAtLeast } from "../../../system/programs.js";
import { WatchmateError } from "../../../text/errors.js";
import { identify } from "../../processes/identify.js";
import type { Multiplexer, Pane } from "../multiplexer.js";
import { addressed } from "./addressed.js";
import { paneId, processesOf, runZellij, socketFolderOf, type ZellijSession } from "./client.js";
import type { Dialect } from "./dialect.js";
import { focusedOnly } from "./focused.js";
import { capture, refuseText, send, showPresent } from "./io.js";

export const zellij = multiplexerFor(addressed);

function multiplexerFor(dialect: Dialect): Multiplexer {
  return {
    name: "zellij",
    list,
    capture: (panes, context, scrollbackLines = 0) => capture(dialect, panes, context, scrollbackLines),
    send: (pane, input, context) => send(dialect, pane, input, context),
    refuseText,
    showPresent: (pane, context) => showPresent(dialect, pane, context),
  };
}

async function list(context: Context, processes: ProcessTable): Promise<Pane[]> {
  if (!findProgram("zellij", context.env))
    throw new WatchmateError("not_installed", "zellij is not installed.", "Install it, or use tmux.");
  const socketFolder = socketFolderOf(context, processes);
  // With no session it exits with 1. One that has exited is listed too, since it can be brought back.
  const { stdout } = await runZellij(socketFolder, ["list-sessions", "-n"], context);
  const names = stdout
    .split("\n")
    .flatMap((line) => (line.includes("(EXITED") ? [] : (/^(.+) \[Created /.exec(line)?.[1] ?? [])));
  if (names.length === 0) return [];

  const version = /\d+\.\d+\.\d+/.exec((await runZellij(socketFolder, ["--version"], context)).stdout)?.[0] ?? "";
  const dialect = isAtLeast(version, "0.44") ? addressed : focusedOnly(version);
  const multiplexer = multiplexerFor(dialect);
  return (
    await Promise.all(names.map((name) => panesOf({ name, socketFolder }, dialect, multiplexer, context, processes)))
  ).flat();
}

async function panesOf(
  session: ZellijSession,
  dialect: Dialect,
  multiplexer: Multiplexer,
  context: Context,
  processes: ProcessTable,
): Promise<Pane[]> {
  const { name, socketFolder } = session;
  const { server, terminals: pids } = processesOf(session, processes);
  const shared = {
    multiplexer,
    server: `${socketFolder}/${name},${server ?? ""}`,
    address: socketFolder,
    sessions: [name],
  };
  const terminals = await dialect.terminals(session, context);
  if (!terminals?.length) {
    // The session stands in for its panes, so that it is neither hidden nor spoils the listing of the others.
    const unreadable =
      "zellij did not list this session's panes. Try again in a moment; zellij 0.44 or later lists them reliably.";
    return [{ ...shared, id: `zellij:${name}`, location: name, aliases: [name], command: "", title: "", unreadable }];
  }
  const { ZELLIJ_SESSION_NAME, ZELLIJ_PANE_ID } = context.env;
  return terminals.map(({ id, commands, obstacle, ...terminal }) => {
    const pid = pids?.get(id);
    const running =
      pid === undefined ? commands.filter(Boolean).map((line) => line.split(" ")) : [processes.argvOf(pid)];
    return {
      ...shared,
      ...terminal,
      id: paneId(session, id),
      location: `${name}:${id}`,
      aliases: [name, `${name}:${id}`],
      pid,
      command: identify(running, running[0]?.[0] ?? "").name.replace(/^a shell under /, ""),
      cwd: terminal.cwd ?? (pid === undefined ? undefined : workingFolderOf(pid)),
      inEnvironment: ZELLIJ_SESSION_NAME === name && ZELLIJ_PANE_ID === String(id),
      // Enter would run an exited command again, and zellij 0.43 tells of the exit up to a second late.
      obstacle: pid === undefined && process.platform === "linux" && pids && dialect !== addressed ? "dead" : obstacle,
    };
  });
}
