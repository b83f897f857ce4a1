import { dialogInstanceId } from "../panes/identity.js";
import type { Inspection } from "../panes/inspect.js";
import { paneKey } from "../panes/multiplexers/multiplexer.js";
import type { SeenDialog } from "../panes/nudge/guard.js";
import { type ApprovalRequest, type LiveAgent, shortId } from "./request.js";

export function liveAgentOf({ pane, verdict, snapshot, direct }: Inspection): LiveAgent {
  const { id, location, sessions, cwd } = pane;
  const session = snapshot.log?.session ?? direct?.session.session;
  return { key: paneKey(pane), pane: id, agent: verdict.agent, location, names: sessions, cwd, session };
}

/** What the agent waits for, if it shows a dialog. */
export function requestOf(seen: Inspection): ApprovalRequest | undefined {
  const { reading, verdict, judgement } = seen;
  if (!reading.dialog || !verdict.dialog || !judgement) return undefined;
  return requestIn({ parsed: reading.dialog, shown: verdict.dialog, judgement }, seen);
}

export function requestIn({ parsed, shown, judgement }: SeenDialog, seen: Inspection): ApprovalRequest {
  const from = liveAgentOf(seen);
  return {
    id: shortId(from.key, shown.id, dialogInstanceId(seen)),
    from,
    kind: parsed.kind,
    subject: shown.subject,
    detail: parsed.detail,
    action: judgement.action,
    place: judgement.place,
    certainty: shown.truncated ? "partial" : parsed.call ? "exact" : "screen",
    choices: shown.options.map(({ effect }) => effect),
  };
}
