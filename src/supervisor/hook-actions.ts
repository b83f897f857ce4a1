import { hookSessions } from "../channels/hook.js";
import { liveAgentOf } from "../channels/pane.js";
import { quoted, whoIs } from "../inbox/summary.js";
import type { Inspection } from "../panes/inspect.js";
import type { StoreContext } from "../store/records.js";
import type { SupervisorAction } from "./report.js";

/** Gives a function that tells what hooks have answered in this supervisor's name since it was last asked. */
export function hookActionsFor(
  supervisor: string,
): (watched: readonly Inspection[], context: StoreContext) => SupervisorAction[] {
  let told = new Set<string>();
  return (watched, context) => {
    const agents = watched.map(liveAgentOf);
    const calls = [...hookSessions.readAll(context)].flatMap(([session, { judged }]) =>
      judged
        .filter((call) => call.supervisor === supervisor)
        .map((call) => ({ ...call, session, key: `${session} ${call.id} ${call.digest}` })),
    );
    const fresh = calls.filter(({ key }) => !told.has(key));
    told = new Set(calls.map(({ key }) => key));
    return fresh.flatMap(({ session, answered }) => {
      if (!answered) return [];
      const agent = agents.find((each) => each.session === session) ?? { pane: `@${session}`, agent: "by its hook" };
      return [
        {
          did: answered.did,
          pane: agent.pane,
          summary: `${whoIs(agent)}: ${quoted(answered.subject)} (${answered.rule})`,
        },
      ];
    });
  };
}
