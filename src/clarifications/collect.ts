import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "../core/context.js";
import { cannotWrite } from "../text/errors.js";
import { type Pair, SETTLE_MS } from "./pair.js";
import { pruneShelves } from "./prune.js";
import type { Clarification } from "./request.js";
import { readShelf, reread, shelve, withAgentLock } from "./store.js";
import { lookUntil } from "./wait.js";

/** A finished request that nobody has collected for this long leaves the live folder. */
const ABANDONED_AFTER_MS = 7 * 24 * 3600_000;

/** Waits for a request to end. A finished one is archived, where the same id still finds it. */
export async function collect(pair: Pair, waitMs: number, context: Context): Promise<Clarification> {
  const { clarificationsDir: folder, signal } = context;
  const { agent_id } = pair.request;
  const last = await lookUntil({ folder, prefix: `${agent_id}.`, waitMs, signal }, async () => {
    const found = await settled(context, pair, SETTLE_MS.line);
    return { found, done: found.request.status !== "pending", againAtMs: found.settlesAtMs };
  });
  if (last.request.status === "pending") return last.request;
  return finish(last, context, false).catch((error: unknown) => {
    if (!cannotWrite(error)) throw error;
    return { ...last.request, note: "The disk cannot be written, so this request stays uncollected." };
  });
}

/** Takes a request back. An answer that came first is returned instead. */
export function withdraw(pair: Pair, context: Context): Promise<Clarification> {
  return finish(pair, context, true);
}

/** The request as it stands, after waiting up to `maxWaitMs` for a response that was written a moment ago to rest. */
export async function settled(context: Context, pair: Pair, maxWaitMs: number): Promise<Pair> {
  const current = await reread(context, pair);
  const restMs = (current.settlesAtMs ?? Number.POSITIVE_INFINITY) - Date.now();
  if (restMs > maxWaitMs) return current;
  await sleep(Math.max(0, restMs) + 2, undefined, { signal: context.signal });
  return reread(context, pair);
}

function finish(pair: Pair, context: Context, withdrawing: boolean): Promise<Clarification> {
  return withAgentLock(context, pair.request.agent_id, async () => {
    const current = await settled(context, pair, SETTLE_MS.open);
    const { request, place } = current;
    if (place.shelf === "archive" || (request.status === "pending" && !withdrawing)) return request;
    // A caller that has gone would not get the answer, so it stays uncollected.
    context.signal.throwIfAborted();
    const status = request.status === "pending" ? "cancelled" : request.status;
    await shelve(current, "archive", status);
    return { ...request, status, note: status === "cancelled" ? undefined : request.note };
  });
}

/** Keeps the folder within its bounds. A script's own files are left to the script. */
export async function tidy(context: Context): Promise<void> {
  for (const pair of (await readShelf(context, "live")).pairs) {
    const { request, needed } = pair;
    const abandoned = context.now() - Date.parse(request.expires_at ?? "") > ABANDONED_AFTER_MS;
    if (!abandoned || !needed.data.format_version) continue;
    await withAgentLock(context, request.agent_id, async () => {
      const current = await reread(context, pair);
      if (current.place.shelf === "live" && current.request.status !== "pending")
        await shelve(current, "uncollected", current.request.status);
    });
  }
  await pruneShelves(context.clarificationsDir);
}
