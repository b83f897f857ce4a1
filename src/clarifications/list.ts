import type { Context } from "../core/context.js";
import { errorCode } from "../text/errors.js";
import { sha256 } from "../text/format.js";
import { checkFolder } from "./folder.js";
import type { Shelf } from "./pair.js";
import type { Clarification, Status } from "./request.js";
import { readShelf } from "./store.js";
import { lookUntil } from "./wait.js";

export interface Requests {
  requests: Clarification[];
  /** One sentence for each file that could not be read. */
  problems: string[];
}

/** The requests that have a status, oldest first. */
export async function listRequests(context: Context, status: Status | "all"): Promise<Requests> {
  await checkFolder(context.clarificationsDir);
  const shelves: Shelf[] = status === "pending" ? ["live"] : ["archive", "uncollected", "live"];
  const listings = await Promise.all(shelves.map((shelf) => readShelf(context, shelf)));
  // A kill in the middle of archiving leaves a pair on two shelves; the later shelf in the list is the true one.
  const byId = new Map(
    listings.flatMap(({ pairs }) =>
      pairs.map(({ request }) => [`${request.agent_id}/${request.request_id}`, request] as const),
    ),
  );
  const requests = [...byId.values()].filter((request) => status === "all" || request.status === status);
  return {
    requests: requests.sort((a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp) || 0),
    problems: listings.flatMap(({ problems }) => problems),
  };
}

/** Waits until a request is listed that `cursor` does not cover. */
export function awaitRequests(
  context: Context,
  status: Status | "all",
  waitMs: number,
  cursor = "",
): Promise<Requests> {
  return lookUntil({ folder: context.clarificationsDir, waitMs, signal: context.signal }, async () => {
    const found = await listRequests(context, status);
    return { found, done: found.requests.some((request) => isNew(request, cursor)) };
  });
}

/** Stands for these requests as they are now: an added question makes one new again. */
export function cursorOf(requests: readonly Clarification[]): string {
  return requests.map(markOf).join(".");
}

export function isNew(request: Clarification, cursor: string): boolean {
  return !cursor.includes(markOf(request));
}

function markOf({ request_id, status, questions }: Clarification): string {
  return sha256(`${request_id} ${status} ${questions.length}`).slice(0, 6);
}

/** Nobody can ask through a refused folder, and scan_panes reports it. */
export function unlessRefusedFolder(error: unknown): { requests: Clarification[] } {
  if (errorCode(error) === "unsafe_folder") return { requests: [] };
  throw error;
}
