// Who is calling: which pane, and which session.

import { paneContext, unlessPanesAreOutOfReach } from "../channels/context.js";
import type { Context } from "../core/context.js";
import { survey } from "../panes/find.js";
import { callerSession } from "../sessions/index.js";

export interface CallerIdentity {
  session: string | undefined;
  pane: string | undefined;
}

/** The caller's session and pane, each only where it is certain. `toolName` is the tool that it is calling. */
export async function identifyCaller(toolName: string, context: Context): Promise<CallerIdentity> {
  const [session, found] = await Promise.all([
    callerSession(context, toolName),
    unlessPanesAreOutOfReach(survey(paneContext(context))),
  ]);
  return { session: session?.id, pane: found?.own?.id };
}
