import { LRUCache } from "lru-cache";
import { type Context, perHost } from "../../core/context.js";
import { pruneFolder } from "../../system/files.js";
import { describeError } from "../../text/errors.js";
import { plural } from "../../text/format.js";
import type { Session } from "../model.js";
import { inLogTurn, logKey, weigh } from "../reading/reader.js";
import { type Conversation, prepareConversation } from "./conversation.js";
import { type ExtractedText, extractText, loadText, saveText, textFolder } from "./extracted-text.js";

const MAX_HELD_CHARS = 64_000_000;
/** A first search of many gigabytes must answer before the client gives up on it. */
const PATIENCE_MS = 40_000;
const CACHE_BOUNDS = { maxBytes: 512 * 1024 * 1024, maxFiles: 50_000 };
/** A live log's cache file is not written again for every message; reading this much once more costs less. */
const SAVE_AFTER_BYTES = 1024 * 1024;

interface Held extends Conversation {
  text: ExtractedText;
  savedOffset: number;
}

const heldOf = perHost(
  () => new LRUCache<string, Held>({ maxSize: MAX_HELD_CHARS, sizeCalculation: ({ text }) => weigh(text.entries) }),
);

/** Visits the current conversation of each session, from memory, from the cache or from the log. Gives warnings. */
export async function eachConversation(
  sessions: readonly Session[],
  context: Context,
  visit: (session: Session, conversation: Conversation) => void,
): Promise<string[]> {
  const held = heldOf(context);
  const warnings: string[] = [];
  const cache = { written: false, failed: false };
  const refresh = async (session: Session): Promise<Held> => {
    const before = held.get(logKey(session));
    const known = before?.text ?? (await loadText(session, context));
    const text = await extractText(session, known, context);
    const offset = text.resume?.offset ?? 0;
    let savedOffset = before?.savedOffset ?? known?.resume?.offset ?? 0;
    const grewLittle = known !== undefined && offset > savedOffset && offset - savedOffset < SAVE_AFTER_BYTES;
    if (text !== known && !grewLittle && !cache.failed) {
      cache.written = true;
      savedOffset = offset;
      await saveText(session, text, context).catch((error: unknown) => {
        cache.failed = true;
        warnings.push(
          `The search cache cannot be written, so a new process will search slowly. ${describeError(error)}`,
        );
      });
    }
    const fresh = { ...prepareConversation(text.entries, session), text, savedOffset };
    held.set(logKey(session), fresh);
    return fresh;
  };
  const deadlineMs = context.surface === "mcp" ? context.now() + PATIENCE_MS : Number.POSITIVE_INFINITY;
  let unread = 0;
  for (const [done, session] of sessions.entries()) {
    const current = held.get(logKey(session));
    try {
      if (current?.text.stamp === session.stamp) visit(session, current);
      else if (context.now() > deadlineMs) unread++;
      else {
        context.progress({ done, total: sessions.length, message: "Reading session logs" });
        visit(session, await inLogTurn(session, context, () => refresh(session)));
      }
    } catch (error) {
      if (context.signal.aborted || sessions.length === 1) throw error;
      warnings.push(describeError(error));
    }
  }
  if (cache.written) await pruneFolder(textFolder(context), CACHE_BOUNDS);
  if (unread > 0)
    warnings.unshift(
      `Time ran out with ${plural(unread, "older log")} still to read. Search again to go on from there.`,
    );
  return warnings;
}
