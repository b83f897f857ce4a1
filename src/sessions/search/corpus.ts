import path from "node:path";
import v8 from "node:v8";
import { LRUCache } from "lru-cache";
import { type Context, perHost } from "../../core/context.js";
import { version } from "../../core/version.js";
import { DiskCache } from "../../system/cache.js";
import { describeError } from "../../text/errors.js";
import { plural, sha256 } from "../../text/format.js";
import type { LogStep, Session } from "../model.js";
import { inLogTurn, logKey, weigh } from "../reading/reader.js";
import { settle } from "../reading/settle.js";
import { dropOrphans, noteSource } from "./cache-sources.js";
import { type Conversation, prepareConversation } from "./conversation.js";
import { type ExtractedText, extractText } from "./extracted-text.js";

/** Raise this when decoding or redaction changes between releases' version numbers. */
const FORMAT = `6 ${version}`;
const MAX_SCANNED_BYTES = 176 * 1024 * 1024;
const MAX_TEXT_CHARS = 4_000_000;
/** A first search of many gigabytes must answer before the client gives up on it. */
const PATIENCE_MS = 40_000;
const CACHE_BOUNDS = { maxBytes: 1024 * 1024 * 1024, maxFiles: 50_000 };
/** A live log's cache file is not written again for every message; reading this much once more costs less. */
const SAVE_AFTER_BYTES = 1024 * 1024;

type Stamped = Conversation & { stamp: string };

/** The text stays packed, since a scan needs only the conversation and unpacking costs far more than reading. */
interface Stored {
  conversation: Stamped;
  text: Uint8Array;
}

interface Loaded {
  text: ExtractedText;
  conversation: Stamped;
  savedOffset: number;
  steps?: LogStep[];
}

const memoryOf = perHost(() => ({
  scanned: new LRUCache<string, Stamped>({
    maxSize: MAX_SCANNED_BYTES,
    sizeCalculation: sizeOf,
  }),
  /** The messages themselves are kept only of the logs that were last read or had hits. One may fill all the room. */
  texts: new LRUCache<string, Loaded>({
    maxSize: MAX_TEXT_CHARS,
    sizeCalculation: ({ text }) => Math.min(MAX_TEXT_CHARS, weigh(text.entries)),
  }),
}));

/** The sessions of one search. Each one's text comes from memory, from the cache or from its log. */
export class Corpus {
  readonly #cache: DiskCache<Stored>;
  readonly #deadlineMs: number;
  readonly #problems = new Set<string>();
  #unread = 0;
  #written = false;
  #writable = true;

  constructor(
    private readonly sessions: readonly Session[],
    private readonly context: Context,
  ) {
    this.#cache = new DiskCache(cacheFolder(context), CACHE_BOUNDS);
    this.#deadlineMs = context.surface === "mcp" ? context.now() + PATIENCE_MS : Number.POSITIVE_INFINITY;
  }

  async scan(visit: (session: Session, conversation: Conversation) => void): Promise<void> {
    const { sessions, context } = this;
    const { scanned } = memoryOf(context);
    let bytes = 0;
    this.#unread = 0;
    for (const [done, session] of sessions.entries()) {
      try {
        let conversation = scanned.get(logKey(session));
        if (conversation?.stamp !== session.stamp) {
          if (context.now() > this.#deadlineMs) {
            this.#unread++;
            continue;
          }
          context.progress({ done, total: sessions.length, message: "Reading session logs" });
          conversation = await this.#conversationOf(session);
          // When not all fit, the newest stay. Were each to drive out another, the next search would find none.
          if (bytes + sizeOf(conversation) <= MAX_SCANNED_BYTES) scanned.set(logKey(session), conversation);
        }
        bytes += sizeOf(conversation);
        visit(session, conversation);
      } catch (error) {
        if (context.signal.aborted || sessions.length === 1) throw error;
        this.#problems.add(describeError(error));
      }
    }
  }

  async stepsOf(session: Session): Promise<LogStep[]> {
    const loaded = await this.#load(session);
    loaded.steps ??= settle(loaded.text.entries, session);
    return loaded.steps;
  }

  /** Ends the search, and gives its warnings. */
  async close(): Promise<string[]> {
    if (this.#written) await this.#cache.prune();
    await dropOrphans(cacheFolder(this.context), new Set(this.sessions.map(keyOf)), this.context);
    const late = `Time ran out with ${plural(this.#unread, "older log")} still to read. Search again to go on from there.`;
    return [...(this.#unread > 0 ? [late] : []), ...this.#problems];
  }

  async #conversationOf(session: Session): Promise<Stamped> {
    const inMemory = memoryOf(this.context).texts.has(keyOf(session));
    const stored = inMemory ? undefined : await this.#cache.get(keyOf(session));
    if (stored?.conversation.stamp !== session.stamp) return (await this.#load(session)).conversation;
    return detached(stored.conversation);
  }

  #load(session: Session): Promise<Loaded> {
    const { texts } = memoryOf(this.context);
    const key = keyOf(session);
    return inLogTurn(session, this.context, async () => {
      const before = texts.get(key);
      if (before?.text.stamp === session.stamp) return before;
      const stored = before ? undefined : await this.#cache.get(key);
      const known: ExtractedText | undefined = before?.text ?? (stored && v8.deserialize(stored.text));
      const text = await extractText(session, known, this.context);
      const conversation =
        stored && text === known
          ? detached(stored.conversation)
          : { ...prepareConversation(text.entries, session), stamp: text.stamp };
      const offset = text.resume?.offset ?? 0;
      const loaded = { text, conversation, savedOffset: before?.savedOffset ?? known?.resume?.offset ?? 0 };
      const grewLittle =
        known !== undefined && offset > loaded.savedOffset && offset - loaded.savedOffset < SAVE_AFTER_BYTES;
      if (text !== known && !grewLittle && this.#writable) {
        [this.#written, loaded.savedOffset] = [true, offset];
        noteSource(key, session, this.context);
        this.#writable = await this.#cache.put(key, { conversation, text: v8.serialize(text) });
        if (!this.#writable) {
          this.#problems.add(
            `The search cache cannot be written, so searches are slow. Check the disk and the folder ${this.context.cacheDir}.`,
          );
        }
      }
      texts.set(key, loaded);
      return loaded;
    });
  }
}

/** A list that was unpacked is a view of the whole file, which it would keep in memory. */
function detached(conversation: Stamped): Stamped {
  return { ...conversation, folded: new Uint8Array(conversation.folded), rows: conversation.rows.slice() };
}

function cacheFolder({ cacheDir }: Context): string {
  return path.join(cacheDir, "sessions");
}

function keyOf(session: Session): string {
  return sha256(`${FORMAT} ${logKey(session)}`).slice(0, 32);
}

function sizeOf({ folded, rows, paths }: Conversation): number {
  return folded.length + rows.byteLength + paths.length + 500;
}
