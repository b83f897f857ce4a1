import { agentOfClient } from "../../agents/index.js";
import type { Context } from "../../core/context.js";
import { resolvePath } from "../../system/files.js";
import { WatchmateError } from "../../text/errors.js";
import { clip, plural } from "../../text/format.js";
import type { Session } from "../model.js";
import { isoTime } from "../time.js";
import { type CallerSession, callerSession } from "./caller.js";
import { findSessions, mainSessionsIn, sessionsAt } from "./catalog.js";
import { withDetails } from "./details.js";
import { parseReference } from "./reference.js";

/** Another session of the project that was active this near the newest could as well be the caller's. */
const RIVAL_MS = 30 * 60_000;
const MAX_CANDIDATES = 8;

export interface Choice {
  session: Session;
  rule: "path" | "id" | "pane" | CallerSession["rule"] | "newest";
  /** Other sessions that might have been meant. */
  candidates: Session[];
}

/** The session that was named; else the caller's own; else the newest of this project. */
export async function chooseSession(given: string | undefined, context: Context, toolName?: string): Promise<Choice> {
  if (given) return namedSession(given.trim(), context);
  const own = await callerSession(context, toolName);
  if (own?.session) return { session: own.session, rule: own.rule, candidates: [] };
  if (own) {
    throw new WatchmateError(
      "not_found",
      `Your ${own.agent} session ${own.id} has no log yet, or keeps it in a folder that this server was not told of.`,
      "Name another session (list_sessions shows them), or pass the agent's home variable on to the server.",
    );
  }
  const recent = (await mainSessionsIn(context.cwd, agentOfClient(context.caller.client)?.id, context)).slice(
    0,
    3 * MAX_CANDIDATES,
  );
  const [session, ...others] = await withDetails(recent, context);
  if (!session) {
    throw new WatchmateError(
      "not_found",
      `No session log was found for ${context.cwd}.`,
      "Give a session's id or the path of its log; list_sessions with all_projects shows them.",
    );
  }
  const candidates = others.filter((other) => session.updatedMs - other.updatedMs <= RIVAL_MS);
  return { session, rule: "newest", candidates: candidates.slice(0, MAX_CANDIDATES) };
}

async function namedSession(given: string, context: Context): Promise<Choice> {
  const { file, id } = parseReference(given);
  const { sessions, warnings } = file
    ? {
        sessions: (await sessionsAt(resolvePath(file, context), context)).filter((each) => each.id.startsWith(id)),
        warnings: [],
      }
    : await findSessions({ idPrefix: given }, context);
  const [session] = sessions;
  const exact = sessions.find((each) => each.id === given);
  if (session && (exact || sessions.every((each) => each.id === session.id))) {
    return { session: exact ?? session, rule: file ? "path" : "id", candidates: [] };
  }
  if (session) throw await ambiguity(clip(given, 200), sessions, context);
  throw new WatchmateError(
    "not_found",
    [`No session matches ${JSON.stringify(clip(given, 200))}.`, ...warnings.slice(0, 2)].join(" "),
    "list_sessions shows the ids. A log elsewhere is given by its path.",
  );
}

export async function ambiguity(
  subject: string,
  sessions: readonly Session[],
  context: Context,
): Promise<WatchmateError> {
  const shown = await withDetails(sessions.slice(0, MAX_CANDIDATES), context);
  const rows = shown.map(
    ({ id, agent, title = "", updatedMs }) => `${id} (${agent}, ${isoTime(updatedMs)}) ${JSON.stringify(title)}`,
  );
  const rest = sessions.length > shown.length ? `\nand ${sessions.length - shown.length} more` : "";
  const where = sessions[0]?.storage === "database" ? ", or as PATH#ID for a database elsewhere" : "";
  return new WatchmateError(
    "ambiguous",
    `${subject} fits ${plural(sessions.length, "session")}:\n${rows.join("\n")}${rest}\n`,
    `Give one of these ids as session${where}.`,
  );
}
