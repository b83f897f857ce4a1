// Who starts an agent, and where they may.

import fs from "node:fs/promises";
import path from "node:path";
import { agentAbove, runsUnderAgent } from "../../approvals/person.js";
import type { Context } from "../../core/context.js";
import { realPath } from "../../project/disk.js";
import { placeOf } from "../../project/place.js";
import { callerSession, type Session } from "../../sessions/index.js";
import { resolvePath, unlessMissing } from "../../system/files.js";
import { workingFolderOf } from "../../system/process-facts.js";
import { refusal } from "../../text/errors.js";
import { isWithin } from "../../text/is-within.js";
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
  if (!own && !(await runsUnderAgent(context))) return { ...known, agentFolder: undefined };
  const pid = await agentAbove(context);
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
