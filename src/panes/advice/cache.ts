import fs from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import type { Context } from "../../core/context.js";
import { pruneFolder, unlessMissing, writePrivateFile } from "../../system/files.js";
import { sha256 } from "../../text/format.js";
import { parseJson } from "../../text/json.js";
import { mapStrings, redact } from "../../text/redact.js";
import { type Opinion, opinionSchema } from "./opinion.js";

const TTL_MS = 120_000;
const entry = z.object({ askedAtMs: z.number(), opinion: opinionSchema });

const folderOf = ({ cacheDir }: Context): string => path.join(cacheDir, "opinions");
const nudgeFile = (paneId: string, context: Context): string =>
  path.join(folderOf(context), `nudged-${sha256(paneId).slice(0, 16)}`);
const read = async (file: string): Promise<unknown> =>
  parseJson((await unlessMissing(fs.readFile(file, "utf8"))) ?? "");

/** What a model said of this very content, unless that was too long ago or before the pane's last nudge. */
export async function cachedOpinion(content: string, paneId: string, context: Context): Promise<Opinion | undefined> {
  const { data } = entry.safeParse(await read(path.join(folderOf(context), sha256(content))));
  if (!data || Math.abs(context.now() - data.askedAtMs) > TTL_MS) return undefined;
  const nudgedAtMs = await read(nudgeFile(paneId, context));
  return typeof nudgedAtMs === "number" && nudgedAtMs >= data.askedAtMs ? undefined : data.opinion;
}

export async function cacheOpinion(
  content: string,
  opinion: Opinion,
  askedAtMs: number,
  context: Context,
): Promise<void> {
  const text = JSON.stringify({ askedAtMs, opinion: mapStrings(opinion, redact) });
  await writePrivateFile(path.join(folderOf(context), sha256(content)), text, { durable: false });
  await pruneFolder(folderOf(context), { maxFiles: 500, maxBytes: 5_000_000 });
}

/** A time and not a deletion, so that it also voids an opinion that is still on its way. */
export async function forgetOpinions(paneId: string, context: Context): Promise<void> {
  await writePrivateFile(nudgeFile(paneId, context), String(context.now()), { durable: false });
}
