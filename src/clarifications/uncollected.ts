// The answers that wait for one asker. This runs after every call, so other askers' files are not parsed.
import fs from "node:fs";
import { type Context, perHost } from "../core/context.js";
import { errorCode } from "../text/errors.js";
import { MAX_FILE_BYTES } from "./files.js";
import { checkFolder } from "./folder.js";
import { type PairLocation, pathOf, readPair } from "./pair.js";
import type { Clarification } from "./request.js";
import { placesOn } from "./store.js";

export interface UncollectedRequest {
  /** The agent id of each request that the asker made through this server. */
  agentIds: ReadonlyMap<string, string>;
  /** Finds the asker's session. It is called only if a session has an answer waiting. */
  session: () => Promise<string | undefined>;
}

/** The session that asked, for each request that had a response at the last look. */
const lastLook = perHost(() => ({ sessions: new Map<string, string | undefined>() }));

export async function uncollectedAnswers(asked: UncollectedRequest, context: Context): Promise<Clarification[]> {
  const memory = lastLook(context);
  const keyOf = ({ shelf, name }: PairLocation): string => `${shelf}/${name}`;
  const places = [
    ...(await placesOn(context, "live", "response")),
    ...(await placesOn(context, "uncollected", "response")),
  ];
  const sessions = new Map<string, string | undefined>();
  for (const place of places) {
    const key = keyOf(place);
    sessions.set(key, memory.sessions.has(key) ? memory.sessions.get(key) : sessionIn(place));
  }
  memory.sessions = sessions;
  const session = [...sessions.values()].some(Boolean) ? await asked.session() : undefined;
  const names = new Set([...asked.agentIds].flat());
  const answered: Clarification[] = [];
  for (const place of places) {
    if (!names.has(place.name) && !(session && sessions.get(keyOf(place)) === session)) continue;
    const request = (await readPair(place, context.now()))?.request;
    const isOwn = request && (asked.agentIds.has(request.request_id) || (session && request.session === session));
    if (isOwn && request.status === "answered") answered.push(request);
  }
  if (answered.length > 0) await checkFolder(context.clarificationsDir);
  return answered;
}

/** Only watchmate writes this line, and always in this form. A file that cannot be read is reported by the listing. */
function sessionIn(place: PairLocation): string | undefined {
  const file = pathOf(place, "needed");
  try {
    const stats = fs.statSync(file);
    if (!stats.isFile() || stats.size > 2 * MAX_FILE_BYTES) return undefined;
    return /^session: ["']?([^"'\s]+)/m.exec(fs.readFileSync(file, "utf8"))?.[1];
  } catch (error) {
    if (errorCode(error)) return undefined;
    throw error;
  }
}
