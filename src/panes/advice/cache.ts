import path from "node:path";
import type { Context } from "../../core/context.js";
import { DiskCache } from "../../system/cache.js";
import { sha256 } from "../../text/format.js";
import { mapStrings, redact } from "../../text/redact.js";
import type { Opinion } from "./opinion.js";

const TTL_MS = 120_000;
const BOUNDS = { maxFiles: 500, maxBytes: 5_000_000 };

const opinions = ({ cacheDir }: Context): DiskCache<{ askedAtMs: number; opinion: Opinion }> =>
  new DiskCache(path.join(cacheDir, "opinions"), BOUNDS);
/** When each pane was last nudged. */
const nudges = ({ cacheDir }: Context): DiskCache<number> => new DiskCache(path.join(cacheDir, "nudges"), BOUNDS);

/** What a model said of this very content, unless that was too long ago or before the pane's last nudge. */
export async function cachedOpinion(content: string, paneId: string, context: Context): Promise<Opinion | undefined> {
  const entry = await opinions(context).get(sha256(content));
  if (!entry || Math.abs(context.now() - entry.askedAtMs) > TTL_MS) return undefined;
  const nudgedAtMs = await nudges(context).get(sha256(paneId));
  return nudgedAtMs !== undefined && nudgedAtMs >= entry.askedAtMs ? undefined : entry.opinion;
}

export function cacheOpinion(content: string, opinion: Opinion, askedAtMs: number, context: Context): Promise<void> {
  return opinions(context).set(sha256(content), { askedAtMs, opinion: mapStrings(opinion, redact) });
}

/** A time and not a deletion, so that it also voids an opinion that is still on its way. */
export function forgetOpinions(paneId: string, context: Context): Promise<void> {
  return nudges(context).set(sha256(paneId), context.now());
}
