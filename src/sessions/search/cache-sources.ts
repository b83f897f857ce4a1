// Notes which log each cached text came from, so that the text goes when the log does.
import fs from "node:fs";
import path from "node:path";
import type { Context } from "../../core/context.js";
import { errorCode } from "../../text/errors.js";
import { sessionsAt } from "../discovery/catalog.js";
import type { Session } from "../model.js";
import { logKey } from "../reading/reader.js";

const linkFolder = ({ cacheDir }: Context): string => path.join(cacheDir, "session-sources");

/** A symbolic link is written and read in one step each. To a session in a database it leads as `PATH#ID`. */
export function noteSource(key: string, session: Session, context: Context): void {
  unlessSystemError(() => {
    fs.mkdirSync(linkFolder(context), { recursive: true, mode: 0o700 });
    fs.symlinkSync(logKey(session), path.join(linkFolder(context), key));
  });
}

/** Deletes each text in `folder` whose log is gone or not known. The logs of the keys in `present` are there. */
export async function dropOrphans(folder: string, present: ReadonlySet<string>, context: Context): Promise<void> {
  const inDatabases = new Map<string, string[] | undefined>();
  const isThere = async (source: string): Promise<boolean> => {
    if (fs.existsSync(source)) return true;
    const database = source.slice(0, Math.max(0, source.lastIndexOf("#")));
    if (!fs.existsSync(database)) return false;
    if (!inDatabases.has(database))
      inDatabases.set(database, (await sessionsAt(database, context).catch(rethrowUnlessKnown))?.map(logKey));
    return inDatabases.get(database)?.includes(source) ?? true;
  };
  for (const name of unlessSystemError(() => fs.readdirSync(folder)) ?? []) {
    const [, key] = /^([\da-f]+)\.[\da-f]+$/.exec(name) ?? [];
    if (!key || present.has(key)) continue;
    const link = path.join(linkFolder(context), key);
    const source = unlessSystemError(() => fs.readlinkSync(link));
    if (source && (await isThere(source))) continue;
    for (const file of [path.join(folder, name), link]) unlessSystemError(() => fs.unlinkSync(file));
  }
}

/** A cache that is missing or cannot be written costs time, never a result. */
function unlessSystemError<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    return rethrowUnlessKnown(error);
  }
}

function rethrowUnlessKnown(error: unknown): undefined {
  if (!errorCode(error) || errorCode(error) === "cancelled") throw error;
  return undefined;
}
