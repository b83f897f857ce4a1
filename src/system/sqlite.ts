import fs from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { LRUCache } from "lru-cache";
import { errorCode, errorMessage, WatchmateError } from "../text/errors.js";
import { isObject } from "../text/json.js";

const MAX_CONNECTIONS = 8;

interface Statement {
  all(...parameters: string[]): unknown[];
}

interface Database {
  prepare(sql: string): Statement;
  exec(sql: string): unknown;
  close(): unknown;
}

interface SqliteConnection {
  database: Database;
  inode: number;
  statements: Map<string, Statement>;
}

export type Query = (sql: string, ...parameters: string[]) => Record<string, unknown>[];

/** Connections and statements are kept, because libsql 0.5 frees their files only when they are garbage collected. */
const pools = new WeakMap<AbortSignal, LRUCache<string, SqliteConnection>>();

function connectionsUntil(shutdown: AbortSignal): LRUCache<string, SqliteConnection> {
  const known = pools.get(shutdown);
  if (known) return known;
  const pool = new LRUCache<string, SqliteConnection>({
    max: MAX_CONNECTIONS,
    dispose: ({ database }) => database.close(),
  });
  shutdown.addEventListener("abort", () => pool.clear());
  pools.set(shutdown, pool);
  return pool;
}

/** Queries one consistent view of a live database, its write-ahead log included, without being able to change it. */
export async function readDatabase<T>(
  path: string,
  host: { shutdown: AbortSignal },
  work: (query: Query) => T,
): Promise<T> {
  const open = await loadDriver();
  const { ino: inode } = await fs.stat(path);
  const connections = connectionsUntil(host.shutdown);
  try {
    const known = connections.get(path);
    const connection = known?.inode === inode ? known : { database: open(path), inode, statements: new Map() };
    connections.set(path, connection);
    return inTransaction(connection, work);
  } catch (error) {
    if (error instanceof WatchmateError) throw error;
    connections.delete(path);
    throw new WatchmateError(
      "bad_log",
      `${path} cannot be read as a database of sessions: ${errorMessage(error)}.`,
      "Check that the file and its folder are yours; a newer agent may need a newer watchmate.",
    );
  }
}

function inTransaction<T>({ database, statements }: SqliteConnection, work: (query: Query) => T): T {
  database.exec("PRAGMA busy_timeout = 2000; BEGIN");
  try {
    return work((sql, ...parameters) => {
      const statement = statements.get(sql) ?? database.prepare(sql);
      statements.set(sql, statement);
      return statement.all(...parameters).filter(isObject);
    });
  } finally {
    // A transaction left open would hold up the writer's checkpoints.
    database.exec("ROLLBACK");
  }
}

async function loadDriver(): Promise<(path: string) => Database> {
  const builtIn = process.getBuiltinModule?.("node:sqlite") as
    | { DatabaseSync: new (path: string, options: { readOnly: boolean }) => Database }
    | undefined;
  if (builtIn) return (path) => new builtIn.DatabaseSync(path, { readOnly: true });
  try {
    const { default: Libsql } = await import("libsql");
    // libsql 0.5 ignores its `readonly` option; only the URL's mode protects the file.
    return (path) => new Libsql(`${pathToFileURL(path).href}?mode=ro`);
  } catch (error) {
    throw new WatchmateError(
      "no_sqlite",
      `Sessions that are kept in a database need SQLite, and the optional package libsql did not load (${errorCode(error) ?? errorMessage(error)}).`,
      "Use Node 22.13 or later, or install watchmate with its optional dependencies.",
    );
  }
}
