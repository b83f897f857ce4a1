// What a supervisor did, and what it leaves for someone's judgement.
import type { Inspection } from "../../panes/inspect.js";
import type { Verdict } from "../../panes/verdict.js";
import { plural } from "../../text/format.js";
import { redactedLine } from "../../text/redact.js";

export interface Deed {
  did: "approved" | "denied" | "resumed" | "waits" | "failed";
  pane?: string | undefined;
  /** One line for a person. */
  summary: string;
}

export interface Need {
  need: "dialog" | "loop" | "error" | "stalled" | "exited" | "question" | "asked" | "denied" | "finished";
  pane: string | undefined;
  /** One line for a person. */
  summary: string;
  verdict?: Verdict | undefined;
  /** With `exited`: the arguments of start_agent that resume it. */
  resume?: { agent: string; resume: string; cwd: string | undefined } | undefined;
  request_id?: string | undefined;
  /** The same for every supervisor that sees this need, and when it arose. It is not part of a result. */
  identity: { key: string; sinceMs: number; seen?: Inspection | undefined };
}

/** Such as `%3 (api:0.0, NAME)`. */
export function whoIs({ pane, location, agent }: Verdict): string {
  return `${pane} (${location}, ${agent})`;
}

/** Text from a pane, as a short quotation. */
export function quoted(text: string | undefined, maxChars = 160): string {
  return JSON.stringify(redactedLine(text ?? "", maxChars));
}

/** One line on what was done. */
export function tally(deeds: readonly Deed[], dryRun: boolean): string {
  const count = (did: Deed["did"]): number => deeds.filter((deed) => deed.did === did).length;
  const parts = [
    count("approved") > 0 && `approved ${plural(count("approved"), "dialog")}`,
    count("denied") > 0 && `denied ${count("denied")} by rule`,
    count("resumed") > 0 && `resumed ${plural(count("resumed"), "agent")} after a limit`,
  ].filter(Boolean);
  if (parts.length === 0) return "Meanwhile there was nothing to answer.";
  return `${dryRun ? "A dry run; it would have" : "Meanwhile it"} ${parts.join(", ")}.`;
}
