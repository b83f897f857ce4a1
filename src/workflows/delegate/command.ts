// The command line and the environment with which an agent asks before it acts.
import path from "node:path";
import type { Agent } from "../../agents/agent.js";
import { agents } from "../../agents/index.js";
import type { AskingLaunch, Launcher } from "../../agents/kit/launcher.js";
import type { Context } from "../../core/context.js";
import { placeOf } from "../../project/place.js";
import type { Session } from "../../sessions/index.js";
import type { Environment } from "../../system/process.js";
import { refusal } from "../../text/errors.js";
import { parseConfig, readConfigText } from "../setup/config-file.js";
import { commonFolderOf } from "./git.js";

const PROBE_MS = 30_000;

export interface Launch {
  agent: Agent;
  launcher: Launcher;
  program: string;
  /** Absent when it is sent later. */
  prompt: string | undefined;
  resumed: Session | undefined;
  byAgent: boolean;
}

export interface AgentCommand {
  command: string[];
  /** What to change in the window's environment. Undefined removes a variable. */
  changes: Environment;
  note: string | undefined;
}

/** `inherited` is the environment that the window would have. */
export async function commandFor(
  launch: Launch,
  cwd: string,
  inherited: Environment,
  context: Context,
): Promise<AgentCommand> {
  const { agent, launcher, program, prompt, resumed, byAgent } = launch;
  const changes: Environment = Object.fromEntries([
    ...Object.keys(inherited)
      .filter(namesSession)
      .map((name) => [name, undefined]),
    // A caller without one of these may only have been stripped of it, so the server's then stays.
    ...launcher.folderVariables.flatMap((name) => (context.env[name] ? [[name, context.env[name]]] : [])),
  ]);
  const asking: AskingLaunch = context.config.delegate.own_settings.includes(agent.id)
    ? { asks: true }
    : await askingAt(launch, cwd, { ...inherited, ...changes }, context);
  const opening = launcher.arguments({ prompt, session: resumed?.id });
  if (asking.asks) {
    return {
      command: [program, ...(asking.arguments ?? []), ...opening],
      changes: { ...changes, ...asking.env },
      note: asking.note,
    };
  }
  const fault = `${agent.title} cannot be made to ask before it acts: ${asking.because}.`;
  if (!byAgent) return { command: [program, ...opening], changes, note: fault };
  throw refusal(
    "policy",
    fault,
    `Name another agent. The human can start this one, or list it under delegate.own_settings in ${context.configFile}.`,
  );
}

/** The environment for a tmux server that has to be started, which passes it on to all its panes. */
export function serverEnvironment(env: Environment): Environment {
  const namesPane = (name: string): boolean => /^(?:TMUX|TMUX_PANE|ZELLIJ|ZELLIJ_(?:PANE_ID|SESSION_NAME))$/.test(name);
  return Object.fromEntries(Object.entries(env).filter(([name]) => !namesPane(name) && !namesSession(name)));
}

function namesSession(variable: string): boolean {
  return agents.some(({ sessionVariables }) => sessionVariables?.test(variable));
}

async function askingAt(
  { launcher, program, resumed }: Launch,
  cwd: string,
  env: Environment,
  context: Context,
): Promise<AskingLaunch> {
  const [root = cwd] = placeOf(cwd, context).roots;
  const folders = [cwd];
  for (let folder = cwd; folder.length > root.length; folders.unshift(folder)) folder = path.dirname(folder);
  const common = await commonFolderOf(cwd, context);
  return launcher.asking({
    program,
    env,
    home: env.HOME || context.home,
    folders,
    repository: common && path.dirname(common),
    resumedLog: resumed?.path,
    sandbox: context.config.delegate.sandbox,
    run: (name, args) => context.run(name, args, { env, cwd: context.home, timeoutMs: PROBE_MS }),
    readSettings: (files) => Promise.all(files.map(async (file) => parseConfig(await readConfigText(file), file))),
  });
}
