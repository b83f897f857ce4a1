// An agent that has a channel of its own and no pane is listed among the panes, as `@SESSION`.
import fs from "node:fs";
import path from "node:path";
import { agentNamed } from "../../agents/index.js";
import type { DirectSession } from "../../agents/kit/direct.js";
import type { Context } from "../../core/context.js";
import { ancestry, ifVisible, type ProcessTable, readProc } from "../../system/process-table.js";
import { refusal } from "../../text/errors.js";
import type { Multiplexer, Pane } from "../multiplexers/multiplexer.js";
import { programsIn, runsIn } from "../processes/foreground.js";
import { type Placed, placeDaemonSessions } from "./terminals.js";

const OPENING_MS = 1000;
const MULTIPLEXER = /(?:^|\/)(?:tmux|zellij)\b/;

const noScreen: Multiplexer = {
  name: "direct",
  list: async () => [],
  capture: async (panes) => new Map(panes.map(({ id }) => [id, { cols: 80, rows: 1, screen: "" }])),
  async send({ id }) {
    throw refusal("no_pane", `${id} has no pane, so no key can be pressed there.`, "Answer with option, or send text.");
  },
  // The system notes when a terminal was last read from. Only Linux tells which terminal that is.
  async lastTypedMs({ pid }) {
    const terminal = pid && readProc(`${pid}/stat`) ? ifVisible(() => fs.statSync(`/proc/${pid}/fd/0`)) : undefined;
    const isTerminal = terminal?.isCharacterDevice() && fs.readlinkSync(`/proc/${pid}/fd/0`) !== "/dev/null";
    // A terminal's time of access starts as that of its creation.
    return isTerminal && terminal && terminal.atimeMs - terminal.ctimeMs > OPENING_MS ? terminal.atimeMs : undefined;
  },
};

/** The sessions that no pane shows. `panes` are all that were listed, the excluded ones too. */
export async function panesWithoutScreen(
  sessions: readonly DirectSession[],
  panes: readonly Pane[],
  processes: ProcessTable,
  context: Context,
): Promise<Pane[]> {
  const byPid = new Map(panes.map((pane) => [pane.pid, pane]));
  const paneAbove = (pid: number): Pane | undefined =>
    ancestry(processes, pid)
      .map((each) => byPid.get(each))
      .find(Boolean);
  const inDaemon = sessions.filter((session) => session.inDaemon);
  const placed: Placed[] = [
    ...sessions
      .filter((session) => !session.inDaemon)
      .map((session) => ({ session, terminals: session.pid ? [session.pid] : [] })),
    ...(await placeDaemonSessions(inDaemon, processes, context)),
  ];
  const hasExclusions = context.config.exclude_sessions.length > 0;
  return placed.flatMap(({ session, terminals }) => {
    const above = terminals.flatMap((pid) => paneAbove(pid) ?? []);
    const isShown = above.some(
      (pane) => session.inDaemon || runsIn(session.pid, programsIn(pane, processes, context).agentPid, processes),
    );
    // In a multiplexer that is not watched, or after its terminal has closed, it may be in a session that is excluded.
    const isUnplaced =
      terminals.length === 0
        ? session.inDaemon !== undefined
        : above.length === 0 && !session.multiplexerSession && terminals.some((pid) => inMultiplexer(pid, processes));
    if (isShown || (hasExclusions && isUnplaced)) return [];
    return [
      paneOf(
        session,
        above.flatMap((pane) => pane.sessions),
      ),
    ];
  });
}

function inMultiplexer(pid: number, processes: ProcessTable): boolean {
  return ancestry(processes, pid).some((each) => MULTIPLEXER.test(processes.argvOf(each)[0] ?? ""));
}

function paneOf(direct: DirectSession, sessionsAround: readonly string[]): Pane {
  const { agent, session, cwd, pid, multiplexerSession } = direct;
  const location = path.basename(cwd ?? "") || agent;
  return {
    id: `@${session}`,
    multiplexer: noScreen,
    server: noScreen.name,
    address: "",
    sessions: [...new Set([location, ...sessionsAround, ...(multiplexerSession ? [multiplexerSession] : [])])],
    location,
    aliases: [session],
    pid,
    command: agentNamed(agent)?.program ?? agent,
    cwd,
    title: "",
    direct,
  };
}
