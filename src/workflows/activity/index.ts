// What happened since a time, from the audit log, the session logs and the panes as they are now.

import { sessionIn } from "../../channels/pane-session.js";
import { listRequests } from "../../clarifications/list.js";
import { isExcludedName } from "../../core/config/exclusions.js";
import type { InboxItem } from "../../inbox/items.js";
import type { PaneContext } from "../../panes/context.js";
import { type Inspection, inspectPane } from "../../panes/inspect.js";
import { paneKey } from "../../panes/multiplexers/multiplexer.js";
import { findSessions, type Session, type SessionActivity, sessionActivity } from "../../sessions/index.js";
import type { AuditEntry } from "../../store/audit-entry.js";
import { lastOfEach, readAudit } from "../../store/audit-history.js";
import { type StartedAgent, startedAgents } from "../../store/started-agents.js";
import { currentInbox } from "../../supervisor/current-inbox.js";
import { describeError, WatchmateError } from "../../text/errors.js";
import { plural } from "../../text/format.js";
import { isWithin } from "../../text/is-within.js";
import { relayTest } from "../relayed.js";
import { type AgentActivity, activityOf, type Sources } from "./agent-activity.js";
import { type AgentWork, changeReviewer, NO_CHANGES } from "./changes.js";

/** The newest sessions that are read, besides those of the panes that are open. */
const MAX_SESSIONS = 40;

export interface Activity {
  since: string;
  /** Those that need attention first, then the most recently active. */
  agents: AgentActivity[];
  warnings: string[];
}

export async function activitySince(
  sinceMs: number,
  pane: string | undefined,
  context: PaneContext,
): Promise<Activity> {
  const warnings: string[] = [];
  const [audit, logs, inbox, named, { requests }] = await Promise.all([
    readAudit(context, { sinceMs }),
    findSessions({ mainOnly: true }, context),
    currentInbox(context),
    pane ? inspectPane(pane, context).then((seen) => [seen], closedPane) : undefined,
    listRequests(context, "all").catch((error: unknown) => ({ requests: warned(error, warnings) ?? [] })),
  ]);
  const panes = named ?? inbox.inspections;
  if (audit.skipped > 0) warnings.push(`${plural(audit.skipped, "line")} of the audit log could not be read.`);
  const entries = lastOfEach(audit.entries).filter(
    ({ time, location = "" }) =>
      Date.parse(time) >= sinceMs && !isExcludedName(location.replace(/:[^:]*$/, ""), context),
  );
  const recent = logs.sessions.filter(({ updatedMs }) => updatedMs >= sinceMs);
  const agentPanes = await Promise.all(
    panes
      .filter(({ program, verdict }) => program.role === "agent" && !verdict.own)
      .map(async (seen) => ({
        seen,
        session:
          seen.snapshot.log?.session ??
          (await sessionIn(seen, context).catch((error: unknown) => warned(error, warnings)))?.id,
      })),
  );
  const groups = grouped(entries, agentPanes, recent, inbox.items).filter(
    (group) => !pane || isAbout(group, panes[0]?.pane.id ?? pane, panes[0]),
  );
  if (pane && groups.length === 0)
    throw new WatchmateError(
      "not_found",
      `There is no pane "${pane}", and the audit log has none since then.`,
      "Give an earlier since, or leave pane out.",
    );

  const withLog = groups
    .filter(({ session }) => session)
    .sort((a, b) => Number(b.seen !== undefined) - Number(a.seen !== undefined));
  const skipped = withLog.filter(({ seen }, at) => !seen && at >= MAX_SESSIONS);
  if (skipped.length > 0) warnings.push(`${plural(skipped.length, "older session")} left out; give a later since.`);
  const asked = requests.filter(({ timestamp, status }) => status === "pending" || Date.parse(timestamp) >= sinceMs);
  for (const request of asked) {
    const owner = groups.find(
      ({ session, seen }) =>
        (request.session ? session?.id === request.session : undefined) ||
        (request.pane !== undefined && seen?.pane.id === request.pane),
    );
    const items = inbox.items.filter(({ clarification }) => clarification?.requestId === request.request_id);
    owner?.questions.push(request);
    owner?.items.push(...items);
    if (!owner && !pane) groups.push({ entries: [], questions: [request], items });
  }
  const agents: AgentActivity[] = [];
  const started = startedAgents.readAll(context);
  const reviewChanges = await changeReviewer(sinceMs, context).catch((error: unknown) => warned(error, warnings));
  for (const group of groups.filter((each) => !skipped.includes(each))) {
    const { session } = group;
    const logged =
      session &&
      (await sessionActivity(session, sinceMs, context, await relayTest(session, context)).catch((error: unknown) =>
        warned(error, warnings),
      ));
    const review = await reviewChanges?.(workOf(group, logged, started, sinceMs)).catch((error: unknown) =>
      warned(error, warnings),
    );
    agents.push(activityOf(group, logged, review ?? NO_CHANGES));
  }
  for (const { changes } of agents) {
    if (changes?.root && agents.some((other) => other.changes !== changes && other.changes?.root === changes.root))
      changes.shared = true;
  }
  const lastTime = ({ events }: AgentActivity): string => events.at(-1)?.time ?? "";
  return {
    since: new Date(sinceMs).toISOString(),
    agents: agents
      .filter(({ events, needs, files }) => pane || events.length + needs.length + files.length > 0)
      .sort(
        (a, b) => Number(b.needs.length > 0) - Number(a.needs.length > 0) || lastTime(b).localeCompare(lastTime(a)),
      ),
    warnings,
  };
}

function workOf(
  { session, seen, entries }: Sources,
  logged: SessionActivity | undefined,
  started: ReadonlyMap<string, StartedAgent>,
  sinceMs: number,
): AgentWork {
  const last = entries.at(-1);
  const cwd = session?.cwd ?? seen?.pane.cwd ?? last?.cwd;
  const key = seen ? paneKey(seen.pane) : last?.pane_key;
  const times = [logged?.turns[0]?.time, entries[0]?.time].flatMap((time) => (time ? [Date.parse(time)] : []));
  return {
    cwd,
    session: session?.id ?? last?.session,
    started:
      [...started.values()].find(({ worktree }) => worktree && cwd && isWithin(cwd, worktree.path)) ??
      started.get(key ?? ""),
    checkpointIds: entries.flatMap(({ checkpoint }) => checkpoint ?? []),
    fromMs: times.length > 0 ? Math.max(sinceMs, Math.min(...times)) : sinceMs,
    firstEditMs: logged?.firstEditMs,
    mayHaveWritten:
      logged?.mayHaveWritten ||
      entries.some(({ checkpoint, outcome }) => checkpoint || (!logged && outcome === "started")),
    committed: logged !== undefined && logged.commits.length > 0,
  };
}

/** One group for each session, or for each pane whose session is not known. */
function grouped(
  entries: readonly AuditEntry[],
  panes: readonly { seen: Inspection; session: string | undefined }[],
  sessions: readonly Session[],
  items: readonly InboxItem[],
): Sources[] {
  const groups = new Map<string, Sources>(
    sessions.map((session) => [session.id, { session, entries: [], questions: [], items: [] }]),
  );
  const groupOf = (key: string): Sources => {
    const group = groups.get(key) ?? { entries: [], questions: [], items: [] };
    groups.set(key, group);
    return group;
  };
  const sessionOfPane = new Map(
    entries.flatMap(({ pane_key, session }) => (pane_key && session ? [[pane_key, session]] : [])),
  );
  for (const { seen, session } of panes) {
    const key = paneKey(seen.pane);
    if (session) sessionOfPane.set(key, session);
    groupOf(sessionOfPane.get(key) ?? key).seen = seen;
  }
  for (const entry of entries.filter(({ pane, code }) => pane !== "" && !(code === "question"))) {
    const key = entry.pane_key ?? entry.pane;
    groupOf(entry.session ?? sessionOfPane.get(key) ?? key).entries.push(entry);
  }
  for (const item of items) {
    if (item.from) groupOf(item.from.session ?? sessionOfPane.get(item.from.key) ?? item.from.key).items.push(item);
  }
  return [...groups.values()];
}

function isAbout({ seen, entries, session }: Sources, id: string, open: Inspection | undefined): boolean {
  return (
    seen !== undefined ||
    (/^@./.test(id) && session?.id.startsWith(id.slice(1)) === true) ||
    entries.some(({ pane, pane_key }) => (open && pane_key ? pane_key === paneKey(open.pane) : pane === id))
  );
}

/** A pane that has closed may still be in the audit log. */
function closedPane(error: unknown): Inspection[] {
  if (error instanceof WatchmateError && error.code === "not_found") return [];
  throw error;
}

function warned(error: unknown, warnings: string[]): undefined {
  if (!(error instanceof WatchmateError) || error.code === "cancelled") throw error;
  warnings.push(describeError(error));
  return undefined;
}
