import type { AgentHook, HookCaller } from "../../agents/kit/hook.js";
import type { Context } from "../../core/context.js";
import type { SupervisorPresence } from "../../store/presence.js";

/** One run of an agent's hook. */
export interface HookRun {
  agent: string;
  hook: AgentHook;
  caller: HookCaller;
  context: Context;
  configStamp: string;
  /** Those that run, by id. */
  supervisors: ReadonlyMap<string, SupervisorPresence>;
}

export interface Standing {
  /** The owner has told watchmate to leave this agent alone. */
  excluded: boolean;
  /** The supervisors that look after it, by id. */
  supervisors: [string, SupervisorPresence][];
}

/** Only an exclusion or a filter needs the name of the agent's session, and with it a look at the panes. */
export async function standingOf(run: HookRun): Promise<Standing> {
  const supervisors = [...run.supervisors];
  if (run.context.config.exclude_sessions.length === 0 && supervisors.every(([, { filter }]) => !filter))
    return { excluded: false, supervisors };
  return (await import("./placement.js")).standingAmongPanes(run.caller, supervisors, run.context);
}
