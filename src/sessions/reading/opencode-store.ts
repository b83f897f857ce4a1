import type { Host } from "../../core/context.js";
import { WatchmateError } from "../../text/errors.js";
import { decodeOpencode, wasAborted } from "../formats/opencode.js";
import { place } from "../formats/records.js";
import { type Fields, parseRecord, records, text } from "../json.js";
import type { Decoded, Draft, Session } from "../model.js";
import { type Query, readDatabase } from "./sqlite.js";

/** The only tables that are ever read: the same database holds the user's credentials. 2.x keeps stale 1.x tables. */
const GENERATIONS = [
  { sessions: "session", content: "part", parts: partsOfVersion1 },
  { sessions: "session_v2", content: "session_message", parts: partsOfVersion2 },
];

interface Part {
  messageId: string;
  message: Fields | undefined;
  part: Fields | undefined;
  timeMs: number;
}

export function listOpencodeSessions(path: string, host: Host): Promise<Session[]> {
  return readDatabase(path, host, (query) => {
    const rows = generationsIn(query, path).flatMap(({ sessions, content }) =>
      query(`SELECT id, parent_id, directory, title, time_created, time_updated,
        (SELECT count(*) || ':' || total(time_updated) FROM ${content} WHERE session_id = s.id) AS revision
        FROM ${sessions} s`),
    );
    return [...new Map(rows.map((row) => [row.id, row])).values()].map((row) => ({
      id: text(row.id),
      agent: "opencode",
      path,
      storage: "database",
      cwd: text(row.directory),
      title: text(row.title),
      parent: text(row.parent_id) || undefined,
      startedMs: epochMs(row.time_created),
      updatedMs: epochMs(row.time_updated),
      stamp: `${text(row.revision)}:${epochMs(row.time_updated)}`,
    }));
  });
}

/** A database has no lines, so a part's number in its session stands for one. */
export function readOpencodeSession({ path, id }: Session, host: Host): Promise<Decoded & { lines: number }> {
  return readDatabase(path, host, (query) => {
    const holders = generationsIn(query, path).map((generation) => {
      const [row] = query(`SELECT revert FROM ${generation.sessions} WHERE id = ?`, id);
      return row && { generation, revertedFrom: text(parseRecord(text(row.revert))?.messageID) };
    });
    const holder = holders.findLast(Boolean);
    const parts = holder?.generation.parts(query, id) ?? [];
    let reverted = false;
    const entries = parts.flatMap(({ messageId, message = {}, part = {}, timeMs }, index) => {
      reverted ||= messageId === holder?.revertedFrom;
      const drafts = decodeOpencode(message, part).map(
        (draft): Draft => ({ ...draft, mark: reverted ? "rewound" : undefined }),
      );
      if (wasAborted(message)) drafts.push({ role: "signal", kind: "interrupt" });
      return place(drafts, { line: index + 1, timeMs });
    });
    return { entries, skipped: parts.filter(({ message, part }) => !message || !part).length, lines: parts.length };
  });
}

function generationsIn(query: Query, path: string): typeof GENERATIONS {
  const tables = query("SELECT name FROM sqlite_master WHERE type = 'table'").map((row) => row.name);
  const found = GENERATIONS.filter(({ sessions, content }) => tables.includes(sessions) && tables.includes(content));
  if (found.length > 0) return found;
  throw new WatchmateError(
    "unknown_format",
    `${path} has none of the tables in which OpenCode 1.2 to 2.0 keeps sessions.`,
    "A newer OpenCode may need a newer watchmate.",
  );
}

function partsOfVersion1(query: Query, id: string): Part[] {
  // The join keeps a message that was interrupted before its first part.
  const rows = query(
    `SELECT m.id, m.data AS message, coalesce(p.data, '{}') AS part, coalesce(p.time_created, m.time_created) AS time
     FROM message m LEFT JOIN part p ON p.message_id = m.id WHERE m.session_id = ? ORDER BY m.time_created, m.id, p.id`,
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
function partsOfVersion2(query: Query, id: string): Part[] {
  const rows = query("SELECT id, type, data, time_created FROM session_message WHERE session_id = ? ORDER BY seq", id);
  return rows.flatMap((row) => {
    const data = parseRecord(text(row.data));
    const message = data && { ...data, role: row.type };
    const parts = row.type === "assistant" && data ? records(data.content) : [{ type: "text", text: data?.text }];
    return parts.map((part) => ({ messageId: text(row.id), message, part, timeMs: epochMs(row.time_created) }));
  });
}

function epochMs(value: unknown): number {
  return new Date(Number(value)).getTime() || 0;
}
