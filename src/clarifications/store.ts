import { randomUUID } from "node:crypto";
import fs from "node:fs/promises";
import path from "node:path";
import type { Context } from "../core/context.js";
import { makePrivateFolder, unlessMissing } from "../system/files.js";
import { withLock } from "../system/lock.js";
import { describeError, WatchmateError } from "../text/errors.js";
import { sha256 } from "../text/format.js";
import { writeProtocolFile } from "./files.js";
import { type Pair, type PairLocation, pathOf, readPair, type Shelf, shelfFolder } from "./pair.js";
import { ID_PATTERN, type Status } from "./request.js";

export interface RequestListing {
  pairs: Pair[];
  /** One sentence for each file that could not be read. */
  problems: string[];
}

/** The places on a shelf that have a file of one kind. */
export async function placesOn({ clarificationsDir: folder }: Context, shelf: Shelf, kind: "needed" | "response") {
  const suffix = `.${kind}.yaml`;
  return ((await unlessMissing(fs.readdir(shelfFolder(folder, shelf)))) ?? [])
    .filter((file) => file.endsWith(suffix) && !file.startsWith("."))
    .map((file): PairLocation => ({ folder, shelf, name: file.slice(0, -suffix.length) }));
}

/** The pairs on a shelf, oldest first. */
export async function readShelf(context: Context, shelf: Shelf): Promise<RequestListing> {
  const listing: RequestListing = { pairs: [], problems: [] };
  for (const place of await placesOn(context, shelf, "needed")) {
    try {
      const pair = await readPair(place, context.now());
      if (pair) listing.pairs.push(pair);
    } catch (error) {
      listing.problems.push(describeError(error));
    }
  }
  listing.pairs.sort((a, b) => a.needed.modifiedMs - b.needed.modifiedMs);
  return listing;
}

/** A request by its id, or the live request of the agent of that name. */
export async function findPair(context: Context, id: string): Promise<Pair> {
  const { pairs, problems } = await readShelf(context, "live");
  const live =
    pairs.find(({ request }) => request.request_id === id) ?? pairs.find(({ request }) => request.agent_id === id);
  const found = live ?? (await readShelved(context, id));
  if (found) return found;
  const open = pairs.filter(({ request }) => request.status === "pending").map(({ request }) => request.request_id);
  const next = [
    open.length > 0 ? `Open requests: ${open.slice(0, 20).join(", ")}.` : "No request is open.",
    ...problems.slice(0, 3),
  ];
  throw new WatchmateError("not_found", `There is no request ${id} in ${context.clarificationsDir}.`, next.join(" "));
}

/** The same request as it stands now, wherever it has moved. */
export async function reread(context: Context, { request }: Pair): Promise<Pair> {
  const live = await readPair(livePlace(context, request.agent_id), context.now());
  const found = live?.request.request_id === request.request_id ? live : await readShelved(context, request.request_id);
  if (found) return found;
  throw new WatchmateError(
    "not_found",
    `The file of request ${request.request_id} was removed or replaced by another program.`,
    "Ask again if the question still stands.",
  );
}

async function readShelved({ clarificationsDir: folder, now }: Context, name: string): Promise<Pair | undefined> {
  if (!ID_PATTERN.test(name)) return undefined;
  return (
    (await readPair({ folder, shelf: "uncollected", name }, now())) ??
    readPair({ folder, shelf: "archive", name }, now())
  );
}

export function livePlace(context: Context, agentId: string): PairLocation {
  return { folder: context.clarificationsDir, shelf: "live", name: agentId };
}

/** Every change to an agent's files happens under this lock. Its name ignores case, as some file systems do. */
export function withAgentLock<T>(
  { clarificationsDir, signal }: Context,
  agentId: string,
  work: () => Promise<T>,
): Promise<T> {
  const lock = path.join(clarificationsDir, ".locks", sha256(agentId.toLowerCase()).slice(0, 16));
  return withLock(lock, { signal, what: `the questions of ${agentId}` }, work);
}

/** Copies a pair to a shelf and only then removes it, so that a kill at any point leaves one whole pair. */
export async function shelve(pair: Pair, shelf: Exclude<Shelf, "live">, status: Status): Promise<PairLocation> {
  const { request_id, agent_id } = pair.request;
  const target: PairLocation = { folder: pair.place.folder, shelf, name: request_id };
  await makePrivateFolder(shelfFolder(target.folder, shelf));
  if (pair.strayResponse) await setResponseAside(pair.place);
  await unlessMissing(fs.copyFile(pathOf(pair.place, "response"), pathOf(target, "response")));
  await writeProtocolFile(
    pathOf(target, "needed"),
    { ...fieldsOf(pair), request_id, agent_id, status },
    Number.POSITIVE_INFINITY,
  );
  await fs.rm(pathOf(pair.place, "needed"), { force: true });
  await fs.rm(pathOf(pair.place, "response"), { force: true });
  return target;
}

/** A question file's fields for writing again: unknown ones are kept, and flags are flags again. */
export function fieldsOf({ needed: { fields, data } }: Pair): Record<string, unknown> {
  const { work_continues, parallel_work_available } = data;
  return {
    ...fields,
    work_continues,
    ...(typeof parallel_work_available === "boolean" && { parallel_work_available }),
  };
}

/** Moves a response that answers nothing into the archive: somebody wrote it, so it is not deleted. */
export async function setResponseAside(place: PairLocation): Promise<void> {
  await makePrivateFolder(shelfFolder(place.folder, "archive"));
  await unlessMissing(fs.rename(pathOf(place, "response"), unusedFile(place)));
}

/** Writes a response that came too late into the archive, for the same reason. */
export function keepUnused(agentId: string, fields: object, context: Context): Promise<void> {
  return writeProtocolFile(unusedFile(livePlace(context, agentId)), fields);
}

function unusedFile(place: PairLocation): string {
  return pathOf({ ...place, shelf: "archive", name: `${place.name}.unused-${randomUUID().slice(0, 8)}` }, "response");
}
