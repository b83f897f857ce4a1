import path from "node:path";
import type { SessionHeader } from "../../agents/kit/session.js";
import type { Context } from "../../core/context.js";
import { sourceOf } from "../sources.js";
import { readHeader } from "./header.js";
import { findLogFiles } from "./log-files.js";

type LogPart = SessionHeader & { bytes: number };

/** The logs whose first bytes come before this one, oldest first. They end at one that has been deleted. */
export async function earlierParts(log: SessionHeader, context: Context): Promise<LogPart[]> {
  const source = log.continues && (await sourceOf(log.agent));
  if (!source) return [];
  const folders = [path.dirname(log.path), ...source.folders(context)];
  const files = (await findLogFiles(folders, { layout: source.layout }, [])).sort((a, b) => a.length - b.length);
  const parts: LogPart[] = [];
  for (let next = log.continues; next; next = parts[0]?.continues) {
    const { id, bytes } = next;
    const file = files.find((each) => each.replace(/\.jsonl(?:\.zst)?$/, "").endsWith(id));
    if (!file || file === log.path || parts.some((part) => part.path === file)) break;
    parts.unshift({ ...(await readHeader(file, context.signal, log.agent)), bytes });
  }
  return parts;
}
