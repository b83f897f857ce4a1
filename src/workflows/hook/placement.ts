import type { HookCaller } from "../../agents/kit/hook.js";
import { paneContext } from "../../channels/context.js";
import type { Context } from "../../core/context.js";
import { filterPanes, survey } from "../../panes/find.js";
import type { Pane } from "../../panes/multiplexers/multiplexer.js";
import type { SupervisorPresence } from "../../store/presence.js";
import { ancestry } from "../../system/process-table.js";

/** An agent that is not found counts as excluded, since it may be. */
export async function standingAmongPanes(
  caller: HookCaller,
  supervisors: [string, SupervisorPresence][],
  context: Context,
): Promise<{ excluded: boolean; supervisors: [string, SupervisorPresence][] }> {
  const tmuxSocket = context.tmuxSocket ?? supervisors.map(([, each]) => each.tmuxSocket).find(Boolean);
  const pane = await paneOfCaller(caller, { ...context, tmuxSocket });
  return {
    excluded: !pane,
    supervisors: supervisors.filter(([, { filter }]) => pane && filterPanes([pane], filter).length > 0),
  };
}

/** The pane, or the `@SESSION`, under which the hook's agent is listed. Undefined when it is excluded. */
export async function paneOfCaller({ session, cwd, pid }: HookCaller, given: Context): Promise<Pane | undefined> {
  const context = paneContext(given);
  const self = {
    agent: "",
    session,
    cwd,
    pid: pid ?? process.pid,
    state: "working" as const,
    requests: [],
    send: { refused: "" },
  };
  const directSessions = async () => {
    const listed = await context.sessions.directSessions(context);
    return listed.some((each) => each.session === session) ? listed : [...listed, self];
  };
  const found = await survey(
    { ...context, sessions: { ...context.sessions, directSessions } },
    { withoutMultiplexer: true },
  );
  const all = [...found.panes, ...found.excluded];
  const known = found.direct.find((each) => each.session === session)?.pid ?? self.pid;
  const above = ancestry(found.processes, known).map((each) => all.find((pane) => !pane.direct && pane.pid === each));
  const pane = all.find(({ direct }) => direct?.session === session) ?? above.find(Boolean);
  return pane && found.panes.includes(pane) ? pane : undefined;
}
