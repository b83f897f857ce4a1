import type { Session } from "../model.js";
import { isoTime } from "../time.js";
import type { Choice } from "./choose.js";

export interface SessionSummary {
  id: string;
  agent: Session["agent"];
  title: string | undefined;
  cwd: string | undefined;
  path: string;
  /** The file holds other sessions too. */
  in_database: true | undefined;
  parent: string | undefined;
  started: string | undefined;
  updated: string;
}

/** Which session a result is about, and why that one. */
export interface Chosen {
  session: SessionSummary;
  chosen_by: Choice["rule"];
  candidates: SessionSummary[];
}

export function describeChoice({ session, rule, candidates }: Choice): Chosen {
  return { session: summarize(session), chosen_by: rule, candidates: candidates.map(summarize) };
}

export function summarize({
  id,
  agent,
  title,
  cwd,
  path,
  storage,
  parent,
  startedMs,
  updatedMs,
}: Session): SessionSummary {
  const started = startedMs === undefined ? undefined : isoTime(startedMs);
  return {
    id,
    agent,
    title,
    cwd,
    path,
    in_database: storage === "database" || undefined,
    parent,
    started,
    updated: isoTime(updatedMs),
  };
}

/** How a later call names the same session. A log that was given by its path may lie where no id would find it. */
export function referenceTo({ session, chosen_by }: Chosen): string {
  if (chosen_by !== "path") return session.id;
  return session.in_database ? `${session.path}#${session.id}` : session.path;
}
