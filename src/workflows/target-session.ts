import { z } from "zod";
import type { Context } from "../core/context.js";
import { type Choice, chooseSession } from "../sessions/discovery/choose.js";
import type { Session } from "../sessions/model.js";
import { isoTime } from "../sessions/time.js";
import { WatchmateError } from "../text/errors.js";
import { chooseByPane } from "./pane-session.js";

export const sessionArgument = z
  .string()
  .min(1)
  .max(4096)
  .optional()
  .describe("Id, id prefix or log path; default your own");
export const paneArgument = z.string().min(1).max(200).optional().describe("Use this pane's session");
export const timeArgument = z.string().max(100).optional();
export const linesArgument = z
  .union([z.string().max(40), z.int()])
  .optional()
  .describe('Such as "120-180"');
export const topicArgument = z.string().trim().min(1).max(200);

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

export async function targetSession(
  args: { session?: string | undefined; pane?: string | undefined },
  context: Context,
  toolName: string,
): Promise<{ session: Session; chosen: Chosen }> {
  if (args.session && args.pane)
    throw new WatchmateError("usage", "session and pane both name a session.", "Give one of them.");
  const { session, rule, candidates } = args.pane
    ? await chooseByPane(args.pane, context)
    : await chooseSession(args.session, context, toolName);
  return { session, chosen: { session: summarize(session), chosen_by: rule, candidates: candidates.map(summarize) } };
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
