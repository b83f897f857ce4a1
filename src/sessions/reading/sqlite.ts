import { pathToFileURL } from "node:url";
import { errorCode, errorMessage, WatchmateError } from "../../support/errors.js";
import { type Fields, fields } from "../json.js";

interface Database {
  prepare(sql: string): { all(...parameters: string[]): unknown[] };
  exec(sql: string): unknown;
  close(): unknown;
}

export type Query = (sql: string, ...parameters: string[]) => Fields[];

/** Queries one consistent view of a live database, its write-ahead log included, without being able to change it. */
export async function readDatabase<T>(path: string, work: (query: Query) => T): Promise<T> {
  const open = await loadDriver();
  let database: Database | undefined;
  try {
    const opened = open(path);
    database = opened;
    opened.exec("PRAGMA busy_timeout = 2000; BEGIN");
    return work((sql, ...parameters) =>
      opened
        .prepare(sql)
        .all(...parameters)
        .map(fields),
    );
  } catch (error) {
    if (error instanceof WatchmateError) throw error;
    throw new WatchmateError(
      "bad_log",
      `${path} cannot be read as OpenCode's database: ${errorMessage(error)}.`,
      "Check that the file and its folder are yours; a newer OpenCode may need a newer watchmate.",
    );
  } finally {
    // libsql closes only once its statements are collected, and an open transaction would hold up OpenCode's checkpoints.
    if (database) endQuietly(database);
  }
}

function endQuietly(database: Database): void {
  try {
    database.exec("ROLLBACK");
  } catch (error) {
    if (!/no transaction|not a database/.test(errorMessage(error))) throw error;
  } finally {
    database.close();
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
      `OpenCode's sessions need SQLite, and the optional package libsql did not load (${errorCode(error) ?? errorMessage(error)}).`,
      "Use Node 22.13 or later, or install watchmate with its optional dependencies.",
    );
  }
}
