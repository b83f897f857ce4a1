import type { Query } from "../../../system/sqlite.js";
import { WatchmateError } from "../../../text/errors.js";
import { type Fields, fields, parseRecord, records, text } from "../../kit/fields.js";
import type { DatabaseFormat } from "../../kit/log-source.js";

/** The only tables that are ever read: the same database holds the user's credentials. 2.x keeps stale 1.x tables. */
const GENERATIONS = [
  { sessions: "session", content: "part", parts: partsOfVersion1 },
  { sessions: "session_v2", content: "session_message", parts: partsOfVersion2 },
];

/** A session's own time changes with each turn, so only in one this near the newest can parts change without it. */
const LIVE_MS = 86_400_000;

interface MessagePart {
  messageId: string;
  message: Fields | undefined;
  part: Fields | undefined;
  timeMs: number;
}

export const database: DatabaseFormat = {
  sessions(query, path) {
    const rows = generationsIn(query, path).flatMap(({ sessions, content }) =>
      query(`SELECT id, parent_id, directory, title, time_created, time_updated,
        CASE WHEN time_updated > (SELECT max(time_updated) FROM ${sessions}) - ${LIVE_MS} THEN
          (SELECT count(*) || ':' || total(time_updated) FROM ${content} WHERE session_id = s.id) END AS revision
        FROM ${sessions} s`),
    );
    return [...new Map(rows.map((row) => [row.id, row])).values()].map((row) => ({
      id: text(row.id),
      cwd: text(row.directory),
      title: text(row.title),
      parent: text(row.parent_id) || undefined,
      startedMs: epochMs(row.time_created),
      updatedMs: epochMs(row.time_updated),
      stamp: `${text(row.revision)}:${epochMs(row.time_updated)}`,
    }));
  },

  /** A record is one part of a message, with what the decoder must know of its place. */
  records(query, { id, path }, lastMessages = -1) {
    const holders = generationsIn(query, path).map((generation) => {
      const [row] = query(`SELECT revert FROM ${generation.sessions} WHERE id = ?`, id);
      return row && { generation, revertedFrom: text(parseRecord(text(row.revert))?.messageID) };
    });
    const holder = holders.findLast(Boolean);
    const parts = holder?.generation.parts(query, id, lastMessages) ?? [];
    let [reverted, busyUntilMs] = [false, 0];
    return parts.map(({ messageId, message, part, timeMs }, at) => {
      reverted ||= messageId === holder?.revertedFrom;
      if (message?.role === "assistant")
        busyUntilMs = epochMs(fields(message.time).completed) || Number.POSITIVE_INFINITY;
      const [first, last] = [parts[at - 1]?.messageId !== messageId, parts[at + 1]?.messageId !== messageId];
      const queued = timeMs < busyUntilMs;
      return { record: message && part && { messageId, message, part, first, last, queued, reverted }, timeMs };
    });
  },
};

function generationsIn(query: Query, path: string): typeof GENERATIONS {
  const tables = query("SELECT name FROM sqlite_master WHERE type = 'table'").map((row) => row.name);
  const found = GENERATIONS.filter(({ sessions, content }) => tables.includes(sessions) && tables.includes(content));
  if (found.length > 0) return found;
  throw new WatchmateError(
    "unknown_format",
    `${path} has none of the tables in which OpenCode 1.2 to 2.0 and its forks keep sessions.`,
    "A newer release may need a newer watchmate.",
  );
}

function partsOfVersion1(query: Query, id: string, lastMessages: number): MessagePart[] {
  // The join keeps a message that was interrupted before its first part.
  const rows = query(
    `SELECT m.id, m.data AS message, coalesce(p.data, '{}') AS part, coalesce(p.time_created, m.time_created) AS time
     FROM (SELECT * FROM message WHERE session_id = ? ORDER BY time_created DESC, id DESC LIMIT ${lastMessages}) m
     LEFT JOIN part p ON p.message_id = m.id ORDER BY m.time_created, m.id, p.id`,
    id,
  );
  return rows.map((row) => ({
    messageId: text(row.id),
    message: parseRecord(text(row.message)),
    part: parseRecord(text(row.part)),
    timeMs: epochMs(row.time),
  }));
}

/** As reported for OpenCode 2.0: the role is a column, and an assistant's parts are its `content`. */
function partsOfVersion2(query: Query, id: string, lastMessages: number): MessagePart[] {
  const rows = query(
    `SELECT id, type, data, time_created FROM session_message WHERE session_id = ? ORDER BY seq DESC LIMIT ${lastMessages}`,
    id,
  );
  return rows.reverse().flatMap((row) => {
    const data = parseRecord(text(row.data));
    const message = data && { ...data, role: row.type };
    const parts = row.type === "assistant" && data ? records(data.content) : [{ type: "text", text: data?.text }];
    return (parts.length > 0 ? parts : [{}]).map((part) => ({
      messageId: text(row.id),
      message,
      part,
      timeMs: epochMs(row.time_created),
    }));
  });
}

export function epochMs(value: unknown): number {
  return typeof value === "object" ? 0 : new Date(Number(value)).getTime() || 0;
}
