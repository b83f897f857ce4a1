import { plural } from "../text/format.js";

/** Something that a supervisor did, or could not do. */
export interface SupervisorAction {
  did: "approved" | "denied" | "set_aside" | "resumed" | "told" | "waits" | "failed";
  pane?: string | undefined;
  /** One line for a person. */
  summary: string;
}

/** One line on what was done. */
export function tally(actions: readonly SupervisorAction[], dryRun: boolean): string {
  const count = (did: SupervisorAction["did"]): number => actions.filter((action) => action.did === did).length;
  const parts = [
    count("approved") > 0 && `approved ${plural(count("approved"), "dialog")}`,
    count("denied") > 0 && `denied ${count("denied")} by rule`,
    count("set_aside") > 0 && `set ${count("set_aside")} aside for the owner`,
    count("resumed") > 0 && `resumed ${plural(count("resumed"), "agent")} after a limit or a server error`,
    count("told") > 0 && `sent ${plural(count("told"), "message")} to go on`,
  ].filter(Boolean);
  if (parts.length === 0) return "Meanwhile there was nothing to answer.";
  return `${dryRun ? "A dry run; it would have" : "Meanwhile it"} ${parts.join(", ")}.`;
}
