import type { AuditEntry } from "../store/audit-entry.js";
import type { Inspection } from "./inspect.js";
import { paneKey } from "./multiplexers/multiplexer.js";

/** Which pane an entry is about, and how it was. */
export function paneFieldsOf({
  pane,
  verdict,
  snapshot,
}: Inspection): Pick<AuditEntry, "pane" | "pane_key" | "location" | "agent" | "session" | "cwd" | "state" | "dialog"> {
  const { agent, state, dialog } = verdict;
  return {
    pane: pane.id,
    pane_key: paneKey(pane),
    location: pane.location,
    agent,
    session: snapshot.log?.session ?? pane.direct?.session,
    cwd: pane.cwd,
    state,
    dialog: dialog && { id: dialog.id, subject: dialog.subject, risk: dialog.risk, action: dialog.action },
  };
}
