import { parseRecord } from "../../agents/kit/fields.js";
import type { Context } from "../../core/context.js";
import { unlessMissing } from "../../system/files.js";
import { isSpeech, messagesOf, type Session } from "../model.js";
import { entriesOf, safeLine } from "../reading/entries.js";
import { linesOf, readAt, withFile } from "../reading/lines.js";
import { decodeLines, LOG_START } from "../reading/records.js";
import { settle } from "../reading/settle.js";
import { sourceOf } from "../sources.js";
import { recordTime } from "../time.js";
import { readHead } from "./header.js";

const END_BYTES = 128 * 1024;
const MAX_TITLE_CHARS = 80;

/** Adds each session's title and the time of its last record, from the two ends of its log. Newest first. */
export async function withDetails(sessions: readonly Session[], context: Context): Promise<Session[]> {
  const titles = new Map<string | undefined, Map<string, string> | undefined>();
  const detailed: Session[] = [];
  for (const session of sessions) {
    const { agent, id } = session;
    if (!titles.has(agent)) titles.set(agent, await (await sourceOf(agent))?.titles?.(context));
    const found = session.storage === "database" ? undefined : await unlessMissing(readEnds(session, context.signal));
    const title = safeLine(titles.get(agent)?.get(id) || found?.title || session.title || "", MAX_TITLE_CHARS);
    detailed.push({ ...session, title: title || undefined, updatedMs: found?.lastMs ?? session.updatedMs });
  }
  return detailed.sort((a, b) => b.updatedMs - a.updatedMs);
}

async function readEnds(session: Session, signal: AbortSignal): Promise<{ title: string; lastMs: number | undefined }> {
  const source = await sourceOf(session.agent);
  const { lines: head, whole } = await readHead(session.path, END_BYTES, signal);
  const tail = whole || session.storage !== "lines" ? [] : await lastLines(session.path);
  const all = [...head, ...tail].map((line) => parseRecord(line) ?? {});
  const opening = (): string | undefined => {
    const { records } = decodeLines(head, LOG_START, source);
    const said = entriesOf(records, (draft) => isSpeech(draft) || (draft.role === "signal" && draft.kind !== "result"));
    return messagesOf(settle(said, session)).find(({ role, mark }) => role !== "assistant" && mark !== "inherited")
      ?.text;
  };
  const lastMs = all.reduce(
    (last, record) => Math.max(last, recordTime(source?.files?.updatedAt?.(record) ?? record.timestamp) ?? 0),
    0,
  );
  // The end of a compressed log is out of reach, and a tail inside one long line shows no record.
  const sawEnd = session.storage !== "zstd" && (whole || all.slice(head.length).some((record) => record.timestamp));
  return {
    title: source?.files?.title?.(all, session) || opening() || "",
    lastMs: sawEnd && lastMs > 0 ? lastMs : undefined,
  };
}

function lastLines(file: string): Promise<string[]> {
  return withFile(file, async (handle) =>
    linesOf(await readAt(handle, Math.max(0, (await handle.stat()).size - END_BYTES), END_BYTES)),
  );
}
