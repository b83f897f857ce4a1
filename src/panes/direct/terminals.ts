// A daemon does not say which terminal shows a session, nor that one has closed. That is worked out from the processes.
import { agentNamed } from "../../agents/index.js";
import type { DirectSession } from "../../agents/kit/direct.js";
import { type Context, perHost } from "../../core/context.js";
import { folderOf, startTimeOf } from "../../system/process-facts.js";
import type { ProcessTable } from "../../system/process-table.js";
import { workFolder } from "../processes/foreground.js";
import { identify } from "../processes/identify.js";

export interface Placed {
  session: DirectSession;
  /** The processes of which one shows it. */
  terminals: number[];
}

export interface AgentTerminal {
  pid: number;
  agent: string;
  cwd: string | undefined;
  startedMs: number;
}

/** Both times are known only to the second. */
const SLACK_MS = 2000;
/** A terminal opens its first session within this long of its start. */
const FIRST_SESSION_MS = 20_000;
const NO_TERMINAL = new Set(["0", "?", "??"]);
const CLOSED = "belongs to a terminal that seems to have closed";

const knownTerminals = perHost(() => new Map<string, AgentTerminal>());

export async function placeDaemonSessions(
  sessions: readonly DirectSession[],
  processes: ProcessTable,
  context: Context,
): Promise<Placed[]> {
  return sessions.length > 0 ? matchTerminals(sessions, await terminalsOf(processes, context)) : [];
}

/**
 * Each terminal shows one session of its folder. Where there are more sessions than terminals, only one that began with
 * a terminal is known to have it. The others get no approval, and are of no interest unless they are at work.
 */
export function matchTerminals(sessions: readonly DirectSession[], terminals: readonly AgentTerminal[]): Placed[] {
  const beganWith = ({ inDaemon }: DirectSession, { startedMs }: AgentTerminal): boolean => {
    const laterMs = (inDaemon?.createdMs ?? 0) - startedMs;
    return laterMs >= -SLACK_MS && laterMs <= FIRST_SESSION_MS;
  };
  return sessions.flatMap((session): Placed[] => {
    const isNear = ({ agent, cwd }: AgentTerminal | DirectSession): boolean =>
      agent === session.agent && cwd === session.cwd;
    const [near, rivals] = [terminals.filter(isNear), sessions.filter(isNear)];
    const firstOf = (terminal: AgentTerminal): DirectSession | undefined => {
      const [only, ...others] = rivals.filter((rival) => beganWith(rival, terminal));
      const isShared = only && near.some((other) => other !== terminal && beganWith(only, other));
      return others.length === 0 && !isShared ? only : undefined;
    };
    const own = near.filter((terminal) => firstOf(terminal) === session);
    const earlier = near.filter(({ startedMs }) => startedMs <= (session.inDaemon?.promptedMs ?? 0) + SLACK_MS);
    const possible =
      own.length > 0 ? own : rivals.length <= near.length ? earlier.filter((each) => !firstOf(each)) : [];
    const pids = possible.map(({ pid }) => pid);
    if (pids.length > 0)
      return [{ session: { ...session, pid: pids.length === 1 ? pids[0] : undefined }, terminals: pids }];
    if (session.state === "idle" || session.state === "error") return [];
    const requests = session.requests.map((request) => ({ ...request, approver: "nobody" as const }));
    const closed = { ...session, requests, caveat: CLOSED, send: { refused: CLOSED } };
    return [{ session: closed, terminals: near.map(({ pid }) => pid) }];
  });
}

async function terminalsOf(processes: ProcessTable, context: Context): Promise<AgentTerminal[]> {
  const known = knownTerminals(context);
  const found = new Map<string, AgentTerminal>();
  const programOf = (pid: number): ReturnType<typeof identify> => identify([processes.argvOf(pid)], "");
  for (const { pid, parent, terminal, startTicks } of processes.all()) {
    const program = NO_TERMINAL.has(terminal) ? undefined : programOf(pid);
    const match = program?.role === "agent" && !program.headless ? agentNamed(program.name)?.process : undefined;
    if (!program || !match?.sharedDaemon || programOf(parent).name === program.name) continue;
    const argv = processes.argvOf(pid);
    const flags = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
    if (flags.some((word) => match.leavesDaemon?.test(word))) continue;
    const key = `${pid} ${startTicks}`;
    const foreground = { processes: [{ pid, argv }], program, agentPid: pid };
    found.set(
      key,
      known.get(key) ?? {
        pid,
        agent: program.name,
        cwd: workFolder(await folderOf(pid, context), foreground),
        startedMs: (await startTimeOf(pid, context)) ?? Number.POSITIVE_INFINITY,
      },
    );
  }
  known.clear();
  for (const [key, terminal] of found) known.set(key, terminal);
  return [...found.values()];
}
