import fs from "node:fs/promises";
import path from "node:path";
import * as z from "zod";
import { parseRecord } from "../../agents/kit/fields.js";
import type { Context } from "../../core/context.js";
import { makePrivateFolder, readSmallText, unlessMissing, writePrivateFile } from "../../system/files.js";
import { withLock } from "../../system/lock.js";
import { describeError, WatchmateError } from "../../text/errors.js";
import { sha256 } from "../../text/format.js";
import type { ShownMessage } from "../model.js";

const MAX_TOPIC_BYTES = 8 * 1024 * 1024;
const MAX_TOPICS = 5000;

const message = z.looseObject({
  role: z.enum(["user", "assistant", "parent", "tool"]),
  text: z.string(),
  line: z.int(),
  time: z.string(),
});
const link = z.object({
  session: z.string(),
  /** Any name, since servers of different versions share these files. */
  agent: z.string().optional(),
  path: z.string(),
  first_line: z.int(),
  last_line: z.int(),
  note: z.string().optional(),
  linked_at: z.string(),
  /** The messages as they were when linked, since agents sweep their old logs. */
  excerpt: z.array(message),
});
const topicFile = z.object({ version: z.literal(1), topic: z.string(), links: z.array(link) });

export type Link = Omit<z.infer<typeof link>, "excerpt"> & { excerpt: ShownMessage[] };

export interface Topic {
  topic: string;
  links: Link[];
}

/** Names that differ only in case are one topic. */
export async function loadTopic(name: string, context: Context): Promise<Topic | undefined> {
  const file = fileOf(name, context);
  return (await unlessMissing(fs.stat(file))) && readTopicFile(file);
}

export async function loadTopics(context: Context): Promise<{ topics: Topic[]; warnings: string[] }> {
  const topics: Topic[] = [];
  const warnings: string[] = [];
  for (const name of await topicFiles(context)) {
    try {
      topics.push(await readTopicFile(path.join(folderOf(context), name)));
    } catch (error) {
      warnings.push(describeError(error));
    }
  }
  return { topics: topics.sort((a, b) => a.topic.localeCompare(b.topic)), warnings };
}

/** Changes a topic's links while no other process does. A topic without links is removed. */
export async function changeTopic(name: string, context: Context, change: (links: Link[]) => Link[]): Promise<Topic> {
  const file = fileOf(name, context);
  await makePrivateFolder(folderOf(context));
  return withLock(`${file}.lock`, { signal: context.signal, what: `topic ${name}` }, async () => {
    const before = await loadTopic(name, context);
    const after = { topic: before?.topic ?? name, links: change(before?.links ?? []) };
    const json = `${JSON.stringify({ version: 1, ...after }, null, 2)}\n`;
    if (Buffer.byteLength(json) > MAX_TOPIC_BYTES) {
      throw new WatchmateError(
        "too_large",
        `The topic ${name} would exceed 8 MB.`,
        "Unlink a part, or start another topic.",
      );
    }
    if (!before && (await topicFiles(context)).length >= MAX_TOPICS) {
      throw new WatchmateError("too_large", `There are already ${MAX_TOPICS} topics.`, "Unlink some first.");
    }
    await (after.links.length > 0 ? writePrivateFile(file, json) : fs.rm(file, { force: true }));
    return after;
  });
}

async function readTopicFile(file: string): Promise<Topic> {
  const parsed = topicFile.safeParse(parseRecord(await readSmallText(file, "topic file", MAX_TOPIC_BYTES)));
  if (parsed.success) return parsed.data;
  throw new WatchmateError(
    "bad_topic",
    `${file} is damaged, or was written by a newer watchmate; it was left as it is.`,
    "Update watchmate, or mend or move the file.",
  );
}

async function topicFiles(context: Context): Promise<string[]> {
  return ((await unlessMissing(fs.readdir(folderOf(context)))) ?? []).filter((name) => name.endsWith(".json"));
}

function folderOf(context: Context): string {
  return path.join(context.stateDir, "topics");
}

function fileOf(name: string, context: Context): string {
  return path.join(folderOf(context), `${sha256(name.normalize("NFC").toLowerCase()).slice(0, 24)}.json`);
}
