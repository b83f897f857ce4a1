// Who starts an agent, and where they may.
import fs from "node:fs/promises";
import path from "node:path";
import type { Context } from "../../core/context.js";
import { identify } from "../../panes/processes/identify.js";
import { isWithin, realPath } from "../../project/disk.js";
import { placeOf } from "../../project/place.js";
import { callerSession, type Session } from "../../sessions/index.js";
import { resolvePath, unlessMissing } from "../../system/files.js";
import { workingFolderOf } from "../../system/process-facts.js";
import { ancestry, readProcessTable } from "../../system/process-table.js";
import { refusal } from "../../text/errors.js";
import { commonFolderOf } from "./git.js";

export interface Starter {
  /** The folder in which the calling agent works. Undefined for a person. */
  agentFolder: string | undefined;
  sessionId: string | undefined;
  session: Session | undefined;
}

export async function identifyStarter(context: Context): Promise<Starter> {
  const own = await callerSession(context, "start_agent");
  const known = { sessionId: own?.id, session: own?.session };
  if (context.surface === "mcp") return { ...known, agentFolder: own?.session?.cwd ?? context.cwd };
  const pid = await agentAbove(context);
  if (pid === undefined && !own) return { ...known, agentFolder: undefined };
  // An agent can change folder before it runs a command, so the command's own folder comes last.
  return {
    ...known,
    agentFolder: own?.session?.cwd ?? (pid === undefined ? undefined : workingFolderOf(pid)) ?? context.cwd,
  };
}

/** The folder in which an agent starts becomes its project, so an agent may not choose just any. */
export async function requireAllowedFolder(folder: string, { agentFolder }: Starter, context: Context): Promise<void> {
  if (agentFolder === undefined) return;
  const {
    cwd,
    roots: [root],
  } = placeOf(agentFolder, context);
  const listed = context.config.delegate.folders.map((each) => realPath(resolvePath(each, context)));
  const real = realPath(folder);
  if (real === cwd || [...listed, ...(root ? [root] : [])].some((each) => isWithin(real, each))) return;
  const common =
    root && (await unlessMissing(fs.lstat(path.join(root, ".git")))) && (await commonFolderOf(root, context));
  if (common && common === (await commonFolderOf(real, context))) return;
  throw refusal(
    "policy",
    `an agent may start another only in its own repository, and ${folder} is outside ${root ?? cwd}.`,
    `Tell the human, who can start it or list the folder under delegate.folders in ${context.configFile}.`,
  );
}

/** The nearest agent among this process's ancestors. A multiplexer's server is the parent of all its panes, whoever started it. */
async function agentAbove(context: Context): Promise<number | undefined> {
  const processes = await readProcessTable(context);
  for (const pid of ancestry(processes, process.ppid)) {
    const argv = processes.argvOf(pid);
    if (/(?:^|\/)(?:tmux|zellij)\b/.test(argv[0] ?? "")) return undefined;
    if (identify([argv], "", "", context.config.other_agents).role === "agent") return pid;
  }
  return undefined;
}
